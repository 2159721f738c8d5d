NB. A least-squares fit, the worst of its residuals, and a sparse system.

load 'math/jfire'
coinsert 'jfire'

t=: (i. 1000) % 1000
noisy=: (2 _3 5 p. t) + 0.01 * 1 o. i. 1000

powers=: AM t ^/ i. 3
fit=: noisy mdivM powers                                         NB. noisy %. powers
worst=: 5 headM gradedownM magnitudeM noisy subM powers mpM fit  NB. 5 {. \: | noisy - powers +/ . * fit
assert 0.001 > >./ | 2 _3 5 - J fit
assert (J worst) -: 5 {. \: | noisy - (J powers) +/ . * J fit

laplacian=: $. 2 _1 0 {~ 2 <. | -/~ i. 100
solution=: (100 # 1) mdivM laplacian
assert 1e_9 > >./ | 1 - J laplacian mpM solution
free ''
