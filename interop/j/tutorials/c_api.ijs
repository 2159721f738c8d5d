NB. Each C function is a verb that takes its inputs and gives its outputs.

load 'math/jfire'
coinsert 'jfire'

af_set_seed 1
normal=: af_randnM 1 ; 100000 ; f64
'deviation imaginary'=: af_stdev_all_v2 normal , AF_VARIANCE_SAMPLE
assert 0.01 > | 1 - deviation
'values vectors'=: jf_eighM AM 2 2 $ 2 1 1 2
assert 1 3 -: J values
free ''
