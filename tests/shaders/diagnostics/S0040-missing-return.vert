float positive(float x) { if (x > 0.0) return x; }
float nothing() {}
float either(bool b) { if (b) return 1.0; else return 0.0; }
