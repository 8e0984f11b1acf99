#define SIZE 4
#define SIZE 8
