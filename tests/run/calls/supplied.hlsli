// A module that calls a function which it leaves to another.
#define PRIVATE_TO_THIS_FILE 1
int weight(int x);
protocol Scored { int score(Scored); }
static int calls;

int weighted<T : Scored>(T x) { return ++calls, weight(score(x)); }
