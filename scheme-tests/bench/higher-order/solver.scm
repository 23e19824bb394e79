; A solver for Boolean formulas, with records, association lists and two continuations.
(record neg [arg])
(record conj [args])
(record disj [args])
(define solve (formula wanted env fail succeed)
  (letrec ([every (lambda (fs env fail succeed)
                    (if (null? fs)
                        (succeed env fail)
                        (solve (car fs) wanted env fail
                               (lambda (env resume) (every (cdr fs) env resume succeed)))))]
           [some (lambda (fs env fail succeed)
                   (if (null? fs)
                       (fail)
                       (solve (car fs) wanted env (lambda () (some (cdr fs) env fail succeed)) succeed)))])
    (cond [(symbol? formula)
           (let ([known (find formula env)])
             (cond [(null? known) (succeed (bind formula wanted env) fail)]
                   [(= known wanted) (succeed env fail)]
                   [#t (fail)]))]
          [(neg? formula) (solve (neg-arg formula) (not wanted) env fail succeed)]
          [(conj? formula) ((if wanted every some) (conj-args formula) env fail succeed)]
          [#t ((if wanted some every) (disj-args formula) env fail succeed)])))
(define triples (xs)
  (if (null? (cddr xs))
      '()
      (cons (make-disj (list3 (car xs) (make-neg (cadr xs)) (caddr xs)))
            (cons (make-neg (make-conj (list2 (car xs) (caddr xs)))) (triples (cdr xs))))))
(val formula (make-conj (triples '(a b c d e f g h i j k))))
(define work ()
  (let ([count 0])
    (solve formula #t '() (lambda () count) (lambda (env resume) (begin (set count (+ count 1)) (resume))))))
