(** Hall's marriage theorem, and the form of Birkhoff's theorem that the assignment threshold needs:
    a linear function that is non-negative on the permutations is so on every doubly stochastic matrix. *)
From DSVerify Require Import Problem.
From mathcomp Require Import zify.

Section Hall.
Variable I : finType.
Implicit Types (E : {set I * I}) (S T : {set I}).

Definition neighbours E S := [set j | [exists i in S, (i, j) \in E]].
Definition hall_condition E := [forall S : {set I}, #|S| <= #|neighbours E S|]%N.

Lemma neighboursP E S j : reflect (exists2 i, i \in S & (i, j) \in E) (j \in neighbours E S).
Proof. by rewrite inE; apply: exists_inP. Qed.

(** Rado's step: of two edges at one row, one can be spared. *)
Lemma spare_edge E i x y : hall_condition E -> x != y ->
  hall_condition (E :\ (i, x)) || hall_condition (E :\ (i, y)).
Proof.
move=> /forallP hall distinct; apply: contraT; rewrite negb_or => /andP [/forallPn [S] + /forallPn [T]].
have kept z a b : a != i -> (a, b) \in E -> (a, b) \in E :\ (i, z).
  by move=> /negbTE other edge; rewrite !inE xpair_eqE other.
have needed z S' : ~~ (#|S'| <= #|neighbours (E :\ (i, z)) S'|)%N -> i \in S'.
  apply: contraR => outside; apply/(leq_trans (hall S'))/subset_leq_card/subsetP => b /neighboursP [a inside edge].
  by apply/neighboursP; exists a; rewrite // kept //; apply: contraNneq outside => <-.
move=> small_S small_T; have [in_S in_T] := (needed _ _ small_S, needed _ _ small_T).
set X := neighbours _ S in small_S; set Y := neighbours _ T in small_T.
have union : (#|S :|: T| <= #|X :|: Y|)%N.
  apply/(leq_trans (hall _))/subset_leq_card/subsetP => b /neighboursP [a]; rewrite !in_setU.
  have [-> _ edge|other /orP [] inside edge] := eqVneq a i; apply/orP.
  - have [at_x|not_x] := eqVneq b x; [right|left]; apply/neighboursP; exists i => //.
      by rewrite !inE xpair_eqE eqxx edge at_x distinct.
    by rewrite !inE xpair_eqE eqxx edge not_x.
  - by left; apply/neighboursP; exists a; rewrite ?kept.
  by right; apply/neighboursP; exists a; rewrite ?kept.
have common : (#|(S :&: T) :\ i| <= #|X :&: Y|)%N.
  apply/(leq_trans (hall _))/subset_leq_card/subsetP => b /neighboursP [a /setD1P [other /setIP [? ?]] edge].
  by apply/setIP; split; apply/neighboursP; exists a; rewrite ?kept.
have := cardsD1 i (S :&: T); rewrite inE in_S in_T /=.
move: (cardsUI S T) (cardsUI X Y) small_S small_T union common.
by move: #|S| #|T| #|X| #|Y| #|S :|: T| #|X :|: Y| #|S :&: T| #|X :&: Y| #|_ :\ i|; lia.
Qed.

Lemma marriage E : hall_condition E -> exists2 s : I -> I, injective s & forall i, (i, s i) \in E.
Proof.
have [size] := ubnP #|E|; elim: size E => // size IH E bound hall.
case: (pickP [pred q : I * I * I | [&& (q.1.1, q.1.2) \in E, (q.1.1, q.2) \in E & q.1.2 != q.2]]).
  have smaller e : e \in E -> hall_condition (E :\ e) -> exists2 s, injective s & forall i, (i, s i) \in E.
    move=> edge /IH [|s one_to_one edges]; first by rewrite (cardsD1 e) edge in bound.
    by exists s => // i; case/setD1P: (edges i).
  by move=> [[i x] y] /and3P /= [? ? /(spare_edge i hall) /orP []]; apply: smaller.
move=> single; move/forallP: hall => hall.
have /fin_all_exists [s edges] i : exists j, (i, j) \in E.
  by have := hall [set i]; rewrite cards1 => /card_gt0P [j /neighboursP [_ /set1P ->]]; exists j.
have only i j : (i, j) \in E -> j = s i.
  by move=> edge; have := single (i, j, s i); rewrite /= edge edges => /negbFE /eqP.
exists s => // a b same; apply/eqP; have := hall [set a; b]; apply: contraLR => distinct.
rewrite cards2 distinct -ltnNge ltnS /= -(cards1 (s a)); apply/subset_leq_card/subsetP => j.
by case/neighboursP => i /set2P [] -> /only ->; rewrite inE ?same.
Qed.

End Hall.

Section Birkhoff.
Variables (R : realFieldType) (I : finType).
Implicit Types (B C : I -> I -> R) (total : R).

Definition balanced B total :=
  [/\ forall i j, 0 <= B i j, forall i, \sum_j B i j = total & forall j, \sum_i B i j = total].

Definition positive_entries B := [set e : I * I | 0 < B e.1 e.2].

(** The rows in S put all their mass on their neighbours, whose columns hold no more than it. *)
Lemma balanced_hall B total : 0 < total -> balanced B total -> hall_condition (positive_entries B).
Proof.
move=> total_gt0 [ge0 rows columns]; apply/forallP => S; set T := neighbours _ S.
rewrite -(ler_nat R) -(ler_pmul2r total_gt0) !mulr_natl -!sumr_const.
rewrite -(eq_bigr _ (fun i _ => rows i)) -(eq_bigr _ (fun j _ => columns j)) exchange_big /=.
rewrite [X in _ <= X]big_mkcond; apply: ler_sum => j _ /=; case: ifPn => [_|outside].
  by rewrite big_mkcond; apply: ler_sum => i _; case: ifP.
rewrite -oppr_ge0 -sumrN; apply: sumr_ge0 => i inside; rewrite oppr_ge0 leNgt.
apply: contra outside => positive.
by apply/neighboursP; exists i; rewrite // inE.
Qed.

(** Take away a permutation inside the support, as far as its least entry allows, and repeat. *)
Lemma birkhoff C B total : (forall s : I -> I, injective s -> 0 <= \sum_i C i (s i)) ->
  balanced B total -> 0 <= \sum_i \sum_j C i j * B i j.
Proof.
move=> on_permutations; have [size] := ubnP #|positive_entries B|.
elim: size B total => // size IH B total bound sums; have [ge0 rows columns] := sums.
case: (pickP [pred e : I * I | 0 < B e.1 e.2]) => [[a b] /= positive|none]; last first.
  apply: sumr_ge0 => i _; apply: sumr_ge0 => j _.
  by have := ge0 i j; rewrite le0r [0 < _](none (i, j)) orbF => /eqP ->; rewrite mulr0.
have total_gt0 : 0 < total by rewrite -(rows a) (lt_le_trans positive) // term_le_sum.
have [s one_to_one edges] := marriage (balanced_hall total_gt0 sums).
have [k _ lowest] := @arg_minP _ _ _ a predT (fun i => B i (s i)) isT.
have := edges k; rewrite inE /=; set step := B k (s k) in lowest * => /ltW step_ge0.
pose rest i j := B i j - (j == s i)%:R * step.
have -> : \sum_i \sum_j C i j * B i j = \sum_i \sum_j C i j * rest i j + (\sum_i C i (s i)) * step.
  rewrite mulr_suml -big_split; apply: eq_bigr => i _ /=.
  by under [in RHS]eq_bigr do rewrite mulrBr mulrCA; rewrite sumrB (sum_pick (fun j => C i j * step)) subrK.
rewrite addr_ge0 ?mulr_ge0 ?on_permutations //; apply: (IH rest (total - step)).
  rewrite -ltnS (leq_trans _ bound) // ltnS; apply/proper_card/properP; split.
    by apply/subsetP => e; rewrite !inE => /lt_le_trans; apply; rewrite ger_addl oppr_le0 mulr_ge0.
  by exists (k, s k); rewrite ?edges // inE /rest /= eqxx mul1r subrr ltxx.
split=> [i j|i|j]; rewrite ?sumrB ?rows ?columns ?(sum_pick (fun=> step)) //.
  by rewrite /rest; case: eqP => [->|_]; rewrite ?mul1r ?subr_ge0 ?lowest // mul0r.
rewrite -[in RHS](sum_pick (fun=> step) j) [in RHS](reindex_inj one_to_one) /=.
by congr (_ - _); apply: eq_bigr => i _; rewrite eq_sym.
Qed.

End Birkhoff.
