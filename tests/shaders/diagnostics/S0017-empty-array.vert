uniform vec4 lights[2 - 2];
