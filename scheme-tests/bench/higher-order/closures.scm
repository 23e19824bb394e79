; Compiles expressions to trees of closures, whose environments are functions too.
(define extend (name v env) (lambda (x) (if (= x name) v (env x))))
(define constant (n) (lambda (env) n))
(define variable (x) (lambda (env) (env x)))
(define binary (op a b) (lambda (env) (op (a env) (b env))))
(define branch (test yes no) (lambda (env) (if (test env) (yes env) (no env))))
(define function (x body) (lambda (env) (lambda (v) (body (extend x v env)))))
(define call (f a) (lambda (env) ((f env) (a env))))
(val operators (list3 (list2 '+ +) (list2 '- -) (list2 '< <)))
(define translate (e)
  (cond [(number? e) (constant e)]
        [(symbol? e) (variable e)]
        [(= (car e) 'if) (branch (translate (cadr e)) (translate (caddr e)) (translate (car (cdddr e))))]
        [(= (car e) 'fn) (function (cadr e) (translate (caddr e)))]
        [(null? (cddr e)) (call (translate (car e)) (translate (cadr e)))]
        [#t (binary (find (car e) operators) (translate (cadr e)) (translate (caddr e)))]))
(val program
  (translate '(((fn f (f f))
                (fn self (fn n (if (< n 2) n (+ ((self self) (- n 1)) ((self self) (- n 2)))))))
               17)))
(define work () (program (lambda (x) 0)))
