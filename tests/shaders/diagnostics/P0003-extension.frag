#extension GL_EXT_shadow_samplers : enable
#extension GL_ARB_compatibility : require
#extension all : enable
