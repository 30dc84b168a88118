#define N 2
int f(T *a) { T * b = (T)(a); /* c */ return sizeof(a) * N; }
