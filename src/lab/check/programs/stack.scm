; Deep stacks that hold references, and errors that abandon them.
(define churn (n) (while (> n 0) (begin (cons n n) (set n (- n 1)))))
(define descend (n at-bottom)
  (if (= n 0)
      (at-bottom)
      (let* ([mine (list2 n n)] [below (descend (- n 1) at-bottom)])
        (begin (churn 3) (+ below (cadr mine))))))

(check-expect (descend 1500 (lambda () (begin (churn 2000) 0))) 1125750)
(check-error (descend 1000 (lambda () (car '()))))
(check-expect (descend 500 (lambda () (descend 500 (lambda () 0)))) 250500)
