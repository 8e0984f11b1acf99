#line 40 2
#line forty
