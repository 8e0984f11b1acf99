float one() { return; }
