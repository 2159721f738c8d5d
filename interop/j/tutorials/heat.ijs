NB. Heat spreads round a ring. Each step is one fused kernel, and its temporaries are released as it ends.

load 'math/jfire'
coinsert 'jfire'

step=: {{ y addM 0.25 mulM (1 rotateM y) addM (_1 rotateM y) subM 2 mulM y }} scoped
advance=: {{ next [ R y [ next=. eval step y }}
start=: 100 * 50 = i. 101
end=: JR advance^:200 Ad start

assert 1e_12 > >./ | end - {{ y + 0.25 * (1 |. y) + (_1 |. y) - 2 * y }}^:200 start
assert 100 = +/ end
