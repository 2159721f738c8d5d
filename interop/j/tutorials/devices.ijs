NB. A device object has a back end, and manages the arrays of its verbs that end in M.

load 'math/jfire'

cpu=: 'cpu' conew 'jfire'
mine=: A__cpu 1 2 3                        NB. Manual: it lives until R.
weights=: hold__cpu AM__cpu 0.5 0.25 0.25  NB. Managed, and held.
assert 1.75 = J__cpu sumM__cpu mine mulM__cpu weights
free__cpu ''                               NB. Releases the product and the sum.
assert (, weights) -: managed__cpu ''
destroy__cpu ''                            NB. Releases the held array too.
assert 1 2 3 -: JR_jfire_ mine
