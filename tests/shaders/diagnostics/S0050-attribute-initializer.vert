attribute float size = 1.0;
