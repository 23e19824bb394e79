;; More roots than there are colours.
(define churn (n) (while (> n 0) (begin (cons n n) (set n (- n 1)))))
(val a (list1 1)) (val b (list1 2)) (val c (list1 3)) (val d (list1 4))
(val e (list1 5)) (val f (list1 6)) (val g (list1 7)) (val h (list1 8))
(val i (list1 9)) (val j (list1 10)) (val k (list1 11))
(churn 200)
