uniform int count;
uniform vec4 lights[count];
