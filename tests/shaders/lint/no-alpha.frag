void main() { gl_FragData[0].rgb = vec3(1.0); } // W0003 `gl_FragData[0].w` is never written
