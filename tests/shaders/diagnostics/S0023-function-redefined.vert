float twice(float x) { return x + x; }
float twice(float y) { return y * 2.0; }
float sin(float x) { return x; }
