// Indexing: a glider crosses the board in Conway's Game of Life.
#include <arrayfire.h>

using af::array;
using af::end;
using af::seq;
using af::span;

/// One generation. The cells on the border stay dead.
static void step(array& board) {
  const seq up(0, end - 2), middle(1, end - 1), down(2, end);
  const array triples = board(up, span) + board(middle, span) + board(down, span);
  const array block = triples(span, up) + triples(span, middle) + triples(span, down);
  board(middle, middle) = block == 3 || (block == 4 && board(middle, middle));
}

int main() {
  array board = af::constant(0, 12, 12, s32);
  board(1, 2) = 1;
  board(2, 3) = 1;
  board.row(3).cols(1, 3) = 1;

  const array start = board;  // A value: later writes to the board leave it alone.
  for (int generation = 0; generation < 16; ++generation) step(board);

  // A mask selects elements, and so does an array of positions.
  array picture = board;
  picture(start > 0) = 2;
  af_print(picture);
  const array moved = board(af::where(start) + 4 * 12 + 4);

  return af::allTrue<bool>(moved) && af::sum<int>(board) == 5 ? EXIT_SUCCESS : EXIT_FAILURE;
}
