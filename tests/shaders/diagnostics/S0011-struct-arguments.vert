struct Light { vec3 color; bool on; };
const Light sun = Light(true, vec3(1.0));
