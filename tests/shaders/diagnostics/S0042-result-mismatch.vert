float size();
int size() { return 1; }
