;; An old box is given one new list after another, beside a list that takes a while to mark. Each
;; round also drops a closure that refers to itself, through a box.
(define range (a b) (if (> a b) '() (cons a (range (+ a 1) b))))
(define knot (n) (let ([self n]) (set self (lambda () self))))
(val swap (let ([held '()]) (lambda (new) (set held new))))
(val long (range 1 40))
(val n 0)
(while (< n 60)
  (begin (swap (list2 n n)) (knot n) (list2 7 8) (set n (+ n 1))))
