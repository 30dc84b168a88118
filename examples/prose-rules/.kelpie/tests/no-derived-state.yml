id: no-derived-state
valid:
  - const full = first + " " + last;
  - useEffect(() => { document.title = title; }, [title]);
invalid:
  - useEffect(() => setFull(first + " " + last), [first, last]);
