;; Too many cells to draw one by one.
(define range (a b) (if (> a b) '() (cons a (range (+ a 1) b))))
(define knot (n) (let ([self n]) (set self (lambda () self))))
(val long (range 1 1500))
(val n 0)
(while (< n 1500) (begin (knot n) (set long (cons n (cdr long))) (set n (+ n 1))))
