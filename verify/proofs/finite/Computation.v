(** Facts about explicit matrices, by computation.

    [of_Q] maps Coq's binary fractions into any ordered field. The tactic [by_computation] turns a
    statement about such numbers into a test on the fractions, and runs it inside Coq. *)
From Coq Require Import ZArith QArith Qreduction Lia.
From DSVerify Require Export Prelude.
From mathcomp Require Import ssrZ zify.
Local Close Scope Q_scope.
Local Open Scope ring_scope.

Fixpoint ordinals n : seq 'I_n :=
  if n is m.+1 then ord0 :: map (lift ord0) (ordinals m) else [::].

Lemma ordinalsE n : index_enum [finType of 'I_n] = ordinals n.
Proof.
rewrite [index_enum _]unlock -enumT; elim: n => [|n /= <-]; last exact: enum_ordS.
by apply/size0nil; rewrite size_enum_ord.
Qed.

Section Fractions.
Variable R : realFieldType.
Implicit Types (x y : R) (p q : Q).

Definition of_Z (z : Z) : R := (int_of_Z z)%:~R.
Definition of_Q q : R := of_Z (Qnum q) / of_Z (Zpos (Qden q)).

Lemma of_ZD a b : of_Z (Z.add a b) = of_Z a + of_Z b.
Proof. by rewrite /of_Z -rmorphD; congr (_%:~R); lia. Qed.
Lemma of_ZN a : of_Z (Z.opp a) = - of_Z a.
Proof. by rewrite /of_Z -rmorphN; congr (_%:~R); lia. Qed.
Lemma of_ZM a b : of_Z (Z.mul a b) = of_Z a * of_Z b.
Proof. by rewrite /of_Z -rmorphM; congr (_%:~R); lia. Qed.
Lemma of_Z_gt0 a : 0 < of_Z (Zpos a).
Proof. by rewrite ltr0z; lia. Qed.
Local Hint Resolve of_Z_gt0 : core.

Lemma of_Q_le p q : (of_Q p <= of_Q q) = Qle_bool p q.
Proof.
rewrite ler_pdivl_mulr // mulrAC ler_pdivr_mulr // -!of_ZM ler_int /Qle_bool.
by move: (Z.mul _ _) (Z.mul _ _) => a b; lia.
Qed.

Lemma of_Q_eq p q : Qeq p q -> of_Q p = of_Q q.
Proof. by rewrite /Qeq => same; apply/eqP; rewrite eqr_div ?lt0r_neq0 // -!of_ZM same. Qed.

(** The evaluation rules: each says what fraction a form of expression denotes. *)

Lemma eval_nat m : m%:R = of_Q (inject_Z (Z.of_nat m)).
Proof. by rewrite /of_Q [X in _ / X]/of_Z /= divr1 pmulrn; congr (_%:~R); lia. Qed.

Lemma eval_add x y p q : x = of_Q p -> y = of_Q q -> x + y = of_Q (Qred (Qplus p q)).
Proof.
move=> -> ->; rewrite (of_Q_eq (Qred_correct _)) addf_div ?lt0r_neq0 //.
by rewrite -!of_ZM -of_ZD.
Qed.

Lemma eval_opp x p : x = of_Q p -> - x = of_Q (Qopp p).
Proof. by move=> ->; rewrite -mulNr -of_ZN. Qed.

Lemma eval_mul x y p q : x = of_Q p -> y = of_Q q -> x * y = of_Q (Qmult p q).
Proof. by move=> -> ->; rewrite mulf_div -!of_ZM. Qed.

Lemma eval_inv x p : x = of_Q p -> x^-1 = of_Q (Qinv p).
Proof.
move=> ->; rewrite invf_div; case: p => -[|a|a] b //; first by rewrite invr0 mulr0 /of_Q mul0r.
by rewrite /of_Q /= -!Pos2Z.opp_pos !of_ZN invrN mulrN mulNr.
Qed.

Lemma eval_if (test : bool) x y p q : x = of_Q p -> y = of_Q q ->
  (if test then x else y) = of_Q (if test then p else q).
Proof. by case: test. Qed.

Lemma eval_positive_part x p : x = of_Q p ->
  positive_part x = of_Q (if Qle_bool p (inject_Z 0) then inject_Z 0 else p).
Proof.
by move=> ->; rewrite -of_Q_le (fun_if of_Q) -(eval_nat 0) /positive_part maxEle.
Qed.

Lemma eval_sum n (P : pred 'I_n) (f : 'I_n -> R) g : (forall i, f i = of_Q (g i)) ->
  \sum_(i | P i) f i
  = of_Q (foldr (fun i total => if P i then Qred (Qplus (g i) total) else total)
            (inject_Z 0) (ordinals n)).
Proof.
move=> terms; rewrite ordinalsE; elim: (ordinals n) => [|i s IH]; first by rewrite big_nil -(eval_nat 0).
by rewrite big_cons; apply: eval_if => //; apply: eval_add.
Qed.

(** The rules for statements: each says what test is enough to prove a form of statement. *)

Lemma test_le x y p q : x = of_Q p -> y = of_Q q -> Qle_bool p q -> x <= y.
Proof. by move=> -> ->; rewrite of_Q_le. Qed.

Lemma test_lt x y p q : x = of_Q p -> y = of_Q q -> ~~ Qle_bool q p -> x < y.
Proof. by move=> -> ->; rewrite ltNge of_Q_le. Qed.

Lemma test_eq x y p q : x = of_Q p -> y = of_Q q -> Qeq_bool p q -> x = y.
Proof. by move=> -> -> /Qeq_bool_eq /of_Q_eq. Qed.

End Fractions.

(** Inside [of_Q], or under [%fraction], [3 # 5] is three fifths. *)
Delimit Scope Q_scope with fraction.
Arguments of_Q {R} q%fraction.

Lemma card_ordinals n (P : pred 'I_n) : #|P| = count P (ordinals n).
Proof. by rewrite -sum1_card sum1_count ordinalsE. Qed.

Lemma test_forall n (P : 'I_n -> Prop) (test : 'I_n -> bool) :
  (forall i, test i -> P i) -> all test (ordinals n) -> forall i, P i.
Proof. by rewrite -ordinalsE => enough /allP passes i; apply/enough/passes/mem_index_enum. Qed.

Lemma test_implies (premise test : bool) (P : Prop) : (test -> P) -> premise ==> test -> premise -> P.
Proof. by move=> enough /implyP passes /passes. Qed.

Lemma run_test (test : bool) (P : Prop) : (test -> P) -> test -> P.
Proof. by []. Qed.

Lemma test_bool (test : bool) : test -> test.
Proof. by []. Qed.

(** Solves [x = of_Q ?q], unfolding definitions as it meets them. *)
Ltac evaluate :=
  cbv beta; lazymatch goal with |- @eq ?T ?x ?value =>
  lazymatch x with
  | of_Q _ => reflexivity
  | @GRing.zero _ => exact (eval_nat _ 0)
  | @GRing.one _ => exact (eval_nat _ 1)
  | #|_|%:R => etransitivity; [rewrite card_ordinals; reflexivity | apply eval_nat]
  | _%:R => apply eval_nat
  | _ + _ => eapply eval_add; evaluate
  | - _ => eapply eval_opp; evaluate
  | _ * _ => eapply eval_mul; evaluate
  | ?y ^+ 2 => change (@eq T (y * y) value); evaluate
  | _ ^-1 => eapply eval_inv; evaluate
  | positive_part _ => eapply eval_positive_part; evaluate
  | if _ then _ else _ => eapply eval_if; evaluate
  | BigOp.bigop _ _ _ => eapply eval_sum; intro; evaluate
  | _ => let unfolded := eval red in x in change (@eq T unfolded value); evaluate
  end end.

(** Solves [?test -> P]. *)
Ltac find_test :=
  cbv beta; lazymatch goal with |- ?test -> ?P =>
  lazymatch P with
  | is_true (_ <= _) => eapply test_le; evaluate
  | is_true (_ < _) => eapply test_lt; evaluate
  | is_true _ => refine (@test_bool _)
  | _ = _ => eapply test_eq; evaluate
  | is_true _ -> _ => refine (test_implies _); find_test
  | forall _, _ => refine (test_forall _); intro; find_test
  | _ => let unfolded := eval red in P in change (test -> unfolded); find_test
  end end.

Ltac by_computation := refine (run_test _ _); [find_test | vm_compute; reflexivity].

(** Explicit vectors and matrices over the points 0, ..., n - 1. *)
Definition vector_of {R : realFieldType} n (entries : seq Q) (i : 'I_n) : R :=
  of_Q (nth (inject_Z 0) entries i).
Definition matrix_of {R : realFieldType} n (rows : seq (seq Q)) (i j : 'I_n) : R :=
  of_Q (nth (inject_Z 0) (nth [::] rows i) j).
Definition labels_of n (labels : seq nat) (i : 'I_n) := nth 0%N labels i.
Arguments vector_of {R} n%N entries%fraction i.
Arguments matrix_of {R} n%N rows%fraction i j.
Arguments labels_of n%N labels%N i : clear implicits.

From Coq Require Export QArith_base.
Close Scope Q_scope.
Open Scope ring_scope.
