uniform float scale = 1.0;
