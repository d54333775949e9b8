// The linear algebra of a regression. A report fits hundreds of them, so it works on plain arrays and in place.
import { CholeskyDecomposition, Matrix as LibraryMatrix } from "ml-matrix";

/** A list of rows. Unless a function says otherwise, only the diagonal and what is left of it are read or written. */
export type Matrix = Float64Array[];

export function zeros(rows: number, columns = rows): Matrix {
  const cells = new Float64Array(rows * columns);
  return Array.from({ length: rows }, (_, row) => cells.subarray(row * columns, (row + 1) * columns));
}

export function addAt(values: Float64Array | Int32Array, place: number, amount: number): void {
  values[place] = (values[place] as number) + amount;
}

/** Four sums at once, because the processor can then work on them side by side. */
export function dot(one: Float64Array, other: Float64Array, from = 0, to = one.length): number {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let at = from;
  for (; at + 3 < to; at += 4) {
    first += (one[at] as number) * (other[at] as number);
    second += (one[at + 1] as number) * (other[at + 1] as number);
    third += (one[at + 2] as number) * (other[at + 2] as number);
    fourth += (one[at + 3] as number) * (other[at + 3] as number);
  }
  for (; at < to; at++) first += (one[at] as number) * (other[at] as number);
  return first + second + third + fourth;
}

/** Rounding can leave a matrix just short of positive definite, so its diagonal is raised by this share until it is. */
const LEAST_RIDGE = 1e-14;

function factorise(matrix: Matrix, ridge = 0): CholeskyDecomposition {
  const whole = new LibraryMatrix(matrix.length, matrix.length);
  matrix.forEach((line, row) => {
    for (let column = 0; column < row; column++)
      whole.set(row, column, line[column] as number).set(column, row, line[column] as number);
    whole.set(row, row, (line[row] as number) * (1 + ridge) + ridge);
  });
  const factor = new CholeskyDecomposition(whole);
  return factor.isPositiveDefinite() || ridge > 1 ? factor : factorise(matrix, Math.max(LEAST_RIDGE, 100 * ridge));
}

function times(matrix: Matrix, vector: Float64Array): Float64Array {
  const product = new Float64Array(vector.length);
  matrix.forEach((line, row) => {
    const factor = vector[row] as number;
    let sum = (line[row] as number) * factor;
    for (let column = 0; column < row; column++) {
      sum += (line[column] as number) * (vector[column] as number);
      addAt(product, column, (line[column] as number) * factor);
    }
    product[row] = sum;
  });
  return product;
}

/** Solves to about three digits by conjugate gradients, scaled by the diagonal, in a fraction of a factorisation's time. */
export function solveRoughly(matrix: Matrix, right: Float64Array): Float64Array {
  const [values, direction, scaled] = zeros(3, right.length) as [Float64Array, Float64Array, Float64Array];
  const rest = right.slice();
  for (let round = 0, first = 0, before = 1; round < 4 * right.length; round++) {
    for (let place = 0; place < rest.length; place++)
      scaled[place] = (rest[place] as number) / ((matrix[place] as Float64Array)[place] as number);
    const size = dot(rest, scaled);
    first ||= size;
    if (!(size > 1e-6 * first)) break;
    for (let place = 0; place < rest.length; place++)
      direction[place] = (scaled[place] as number) + (size / before) * (direction[place] as number);
    const change = times(matrix, direction);
    const length = size / dot(direction, change);
    for (let place = 0; place < rest.length; place++) {
      addAt(values, place, length * (direction[place] as number));
      addAt(rest, place, -length * (change[place] as number));
    }
    before = size;
  }
  return values;
}

/**
 * The inverse of a positive definite matrix, with both of its halves. The library's own way, solving for every
 * column, makes no use of the zeros and the symmetry, and takes several times as long as the rest of a fit.
 */
export function invert(matrix: Matrix): Matrix {
  const lower = factorise(matrix)
    .lowerTriangularMatrix.to2DArray()
    .map((row) => new Float64Array(row));
  const size = lower.length;
  const [columns, inverse] = [zeros(size), zeros(size)];
  columns.forEach((column, place) => {
    for (let at = place; at < size; at++) {
      const row = lower[at] as Float64Array;
      column[at] = (Number(at === place) - dot(row, column, place, at)) / (row[at] as number);
    }
    for (let other = 0; other <= place; other++) {
      const value = dot(column, columns[other] as Float64Array, place, size);
      (inverse[place] as Float64Array)[other] = value;
      (inverse[other] as Float64Array)[place] = value;
    }
  });
  return inverse;
}

/** The diagonal of `outer` × `inner` × `outer`, where `outer` has both halves. Zeros in `inner` take no time. */
export function sandwichDiagonal(outer: Matrix, inner: Matrix): Float64Array {
  const diagonal = new Float64Array(outer.length);
  inner.forEach((row, one) => {
    for (let other = 0; other <= one; other++) {
      const amount = (row[other] as number) * (other === one ? 1 : 2);
      if (amount === 0) continue;
      const left = outer[one] as Float64Array;
      const right = outer[other] as Float64Array;
      for (let place = 0; place < diagonal.length; place++)
        addAt(diagonal, place, amount * (left[place] as number) * (right[place] as number));
    }
  });
  return diagonal;
}

/** The whole of `outer` × `inner` × `outer`, where `outer` has both halves. */
export function sandwich(outer: Matrix, inner: Matrix): Matrix {
  const whole = inner.map((line, row) =>
    line.map((value, column) => (column <= row ? value : ((inner[column] as Float64Array)[row] as number))),
  );
  return outer.map((left, row) => {
    const half = Float64Array.from(whole, (line) => dot(left, line));
    return left.map((_, column) => (column <= row ? dot(half, outer[column] as Float64Array) : 0));
  });
}

/** The variance of the difference of two values that have this covariance. */
export function varianceOfGap(covariance: Matrix, one: number, other: number): number {
  const at = (row: number, column: number): number => (covariance[row] as Float64Array)[column] as number;
  return at(one, one) + at(other, other) - 2 * at(Math.max(one, other), Math.min(one, other));
}
