-- c
select a, $x$ b $x$ from t where c = 1;
