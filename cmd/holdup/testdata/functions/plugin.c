/* Built twice, so that different functions come to have one address. */
static void NAME(void) {}
void plugin(void) { NAME(); }
