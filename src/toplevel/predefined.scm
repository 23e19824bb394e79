; The predefined functions. They are ordinary globals, so they see a reassigned primitive.

; Booleans and comparisons

(define and (first second) (&& first second))
(define or (first second) (|| first second))
(define not (b) (if b #f #t))

(define <= (m n) (not (> m n)))
(define >= (m n) (not (< m n)))
(define != (x y) (not (= x y)))

(val procedure? function?)
(define atom? (x) (|| (symbol? x) (number? x) (boolean? x) (null? x)))

; An intrinsic: source.c tags it, so the instruction if_same must do just the same.
(define equal? (x y)
  (if (pair? x)
      (&& (pair? y) (equal? (car x) (car y)) (equal? (cdr x) (cdr y)))
      (= x y)))

; Numbers

(define max (m n) (if (> m n) m n))
(define min (m n) (if (< m n) m n))
(define negated (n) (- 0 n))
(define mod (m n) (- m (* n (/ m n))))
(define gcd (m n) (if (= n 0) m (gcd n (mod m n))))
(define lcm (m n) (if (= m 0) 0 (* m (/ n (gcd m n)))))

; Parts of lists

(define caar (xs) (car (car xs)))
(define cadr (xs) (car (cdr xs)))
(define cdar (xs) (cdr (car xs)))
(define cddr (xs) (cdr (cdr xs)))
(define caaar (xs) (car (car (car xs))))
(define caadr (xs) (car (car (cdr xs))))
(define cadar (xs) (car (cdr (car xs))))
(define caddr (xs) (car (cdr (cdr xs))))
(define cdaar (xs) (cdr (car (car xs))))
(define cdadr (xs) (cdr (car (cdr xs))))
(define cddar (xs) (cdr (cdr (car xs))))
(define cdddr (xs) (cdr (cdr (cdr xs))))
(define caaaar (xs) (car (car (car (car xs)))))
(define caaadr (xs) (car (car (car (cdr xs)))))
(define caadar (xs) (car (car (cdr (car xs)))))
(define caaddr (xs) (car (car (cdr (cdr xs)))))
(define cadaar (xs) (car (cdr (car (car xs)))))
(define cadadr (xs) (car (cdr (car (cdr xs)))))
(define caddar (xs) (car (cdr (cdr (car xs)))))
(define cadddr (xs) (car (cdr (cdr (cdr xs)))))
(define cdaaar (xs) (cdr (car (car (car xs)))))
(define cdaadr (xs) (cdr (car (car (cdr xs)))))
(define cdadar (xs) (cdr (car (cdr (car xs)))))
(define cdaddr (xs) (cdr (car (cdr (cdr xs)))))
(define cddaar (xs) (cdr (cdr (car (car xs)))))
(define cddadr (xs) (cdr (cdr (car (cdr xs)))))
(define cdddar (xs) (cdr (cdr (cdr (car xs)))))
(define cddddr (xs) (cdr (cdr (cdr (cdr xs)))))

; Whole lists

(define list1 (a) (cons a '()))
(define list2 (a b) (cons a (list1 b)))
(define list3 (a b c) (cons a (list2 b c)))
(define list4 (a b c d) (cons a (list3 b c d)))
(define list5 (a b c d e) (cons a (list4 b c d e)))
(define list6 (a b c d e f) (cons a (list5 b c d e f)))
(define list7 (a b c d e f g) (cons a (list6 b c d e f g)))
(define list8 (a b c d e f g h) (cons a (list7 b c d e f g h)))

(define length (xs)
  (letrec ([count (lambda (xs n) (if (null? xs) n (count (cdr xs) (+ n 1))))])
    (count xs 0)))

(define append (xs ys) (if (null? xs) ys (cons (car xs) (append (cdr xs) ys))))
(define revapp (xs ys) (if (null? xs) ys (revapp (cdr xs) (cons (car xs) ys))))
(define reverse (xs) (revapp xs '()))

; Association lists

(define make-alist-pair (key attribute) (list2 key attribute))
(val mk-alist-pair make-alist-pair)
(define alist-pair-key (entry) (car entry))
(define alist-pair-attribute (entry) (car (cdr entry)))
(define alist-first-key (alist) (alist-pair-key (car alist)))
(define alist-first-attribute (alist) (alist-pair-attribute (car alist)))

(define bind (key attribute alist)
  (cond [(null? alist) (list1 (make-alist-pair key attribute))]
        [(equal? key (alist-first-key alist)) (cons (make-alist-pair key attribute) (cdr alist))]
        [#t (cons (car alist) (bind key attribute (cdr alist)))]))

(define find (key alist)
  (cond [(null? alist) '()]
        [(equal? key (alist-first-key alist)) (alist-first-attribute alist)]
        [#t (find key (cdr alist))]))

; Higher-order functions

(define o (f g) (lambda (x) (f (g x))))
(define curry (f) (lambda (x) (lambda (y) (f x y))))
(define uncurry (f) (lambda (x y) ((f x) y)))

(define map (f xs) (if (null? xs) '() (cons (f (car xs)) (map f (cdr xs)))))
(define app (f xs) (if (null? xs) #f (begin (f (car xs)) (app f (cdr xs)))))

(define filter (p? xs)
  (cond [(null? xs) '()]
        [(p? (car xs)) (cons (car xs) (filter p? (cdr xs)))]
        [#t (filter p? (cdr xs))]))

(define exists? (p? xs) (cond [(null? xs) #f] [(p? (car xs)) #t] [#t (exists? p? (cdr xs))]))
(define all? (p? xs) (cond [(null? xs) #t] [(p? (car xs)) (all? p? (cdr xs))] [#t #f]))

(define foldl (f zero xs) (if (null? xs) zero (foldl f (f (car xs) zero) (cdr xs))))
(define foldr (f zero xs) (if (null? xs) zero (f (car xs) (foldr f zero (cdr xs)))))

; Code points, for printu

(val newline 10)
(val space 32)
(val semicolon 59)
(val quotemark 39)
(val left-round 40)
(val right-round 41)
(val left-curly 123)
(val right-curly 125)
(val left-square 91)
(val right-square 93)
