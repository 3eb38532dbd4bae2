% The protocol of `dsverify conform` in Octave 7 or later. Put your own solver in place of `solve`.
%
%   dsverify conform [--transport] -- octave-cli --quiet --norc examples/octave_adapter.m
1;

% Minimises <P, M> + (reg/2)|P|^2 with row sums a and column sums b, by damped Newton steps on the dual.
function P = solve(M, a, b, reg)
  MAX_STEPS = 500;
  TOLERANCE = 1e-11;
  total = sum(a);
  sums = [a / total; b / sum(b)];
  % P/total = max(Z + f + g', 0) for some duals f and g. Each row starts with its best pair just active.
  Z = (min(M(:)) - M) / (reg * total);
  Z = Z - max(max(Z, [], 2), -realmax);
  m = numel(a);
  for step = 1:MAX_STEPS
    miss = sums - sums_of(Z);
    if norm(miss) <= TOLERANCE * norm(sums)
      break;
    end
    active = double(Z > 0);
    hessian = [diag(sum(active, 2)), active; active', diag(sum(active, 1))];
    damping = max(1e-3 * norm(miss), 1e-9);
    direction = (hessian + damping * eye(numel(sums))) \ miss;
    change = direction(1:m) + direction(m + 1:end)';
    Z = Z + step_length(@(t) direction' * (sums - sums_of(Z + t * change))) * change;
  end
  P = total * max(Z, 0);
end

% The row sums, then the column sums, of the positive part of Z.
function sums = sums_of(Z)
  P = max(Z, 0);
  sums = [sum(P, 2); sum(P, 1)'];
end

% The first of 1, 1/2, 1/4 and so on at which the dual still rises.
function t = step_length(slope)
  t = 1;
  while slope(t) < 0 && t > eps
    t = t / 2;
  end
end

% `jsonencode` would drop digits, and write a single row as a flat list.
function text = as_json(P)
  row = ['[', strjoin(repmat({'%.17g'}, 1, size(P, 2)), ','), '],'];
  text = strrep(sprintf(row, P'), 'Inf', 'Infinity');
  text = ['[', text(1:end - 1), ']'];
end

function reply = answer(problem)
  if isfield(problem, 'reg')
    M = problem.m;
    % A forbidden pair arrives as null, which is read as NaN.
    M(isnan(M)) = Inf;
    reply = ['{"p": ', as_json(solve(M, problem.a, problem.b, problem.reg)), '}'];
  else
    n = size(problem.k, 1);
    reply = ['{"a": ', as_json(solve(-problem.k, repmat(n, n, 1), repmat(n, n, 1), problem.eta)), '}'];
  end
end

while true
  % `fgetl` would wait for the first character of the next line. `input` fails when there are no more lines.
  try
    line = input('', 's');
  catch
    break;
  end
  try
    reply = answer(jsondecode(line));
  catch failure
    reply = jsonencode(struct('error', failure.message));
  end
  fprintf('%s\n', reply);
  fflush(stdout);
end
