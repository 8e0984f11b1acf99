#define FAST
#version 100
