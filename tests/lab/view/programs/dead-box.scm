;; An old box is given a young list, and then dies. It is remembered, so the list is promoted.
(define churn (n) (while (> n 0) (begin (cons 0 0) (set n (- n 1)))))
(define make-box (contents) (lambda (new) (set contents new)))
(val keep (list3 1 2 3))
(val box (make-box '()))
(churn 110)
(begin (box (list3 7 8 9)) (set box 0))
(churn 90)
