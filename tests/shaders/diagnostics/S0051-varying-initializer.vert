varying float fade = 1.0;
