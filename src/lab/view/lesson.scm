;; What view shows when it is given no program. Pairs cannot change, so a cycle goes through a
;; closure and the box of its variable.
(define knot () (let ([self #f]) (set self (lambda () self))))

;; These 24 cells are two lists that share a tail, a tree, a cycle, and garbage of each kind.
(val xs (list2 2 3))
(val old (list2 7 8))
(val ys (cons 9 xs))
(set xs (cons 1 xs))
(set old (knot))
(val tree (cons (cons 4 5) (cons 6 7)))
(set old (list3 'a 'b 'c))
(val ring (knot))
(set old (cons 0 ring))
(set old (list3 'x 'y 'z))
(set ys (cons 8 ys))
(set old (cons 0 0))
(set old 0)

;; The next pair causes the first collection. By the second, xs and the ring have died too.
(set old (cons 5 5))
(set xs (set ring (set old 0)))
(val n 0)
(while (< n 16) (begin (cons n n) (set n (+ n 1))))
