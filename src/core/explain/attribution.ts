// Integrated gradients (Sundararajan, Taly and Yan 2017): a row's score, less the typical row's, shared among its columns.
//
// Every kernel is k(s), where s, a dot product or a squared distance, is a sum over the columns. As t goes from 0 to 1 the
// typical row μ turns into x, and a column's part is ∫ Σ aᵢ k′(sᵢ) dsᵢ, counting only its own term of each sᵢ.
// A number moves in a straight line. A level or a text has no values in between, so its term of s is the expected one if it
// is the row's own with probability t, and else a training row's.
import { termCount, textsAmong } from '../features/text-feature'
import { tabulate } from '../numeric/arrays'
import { addRow, type Matrix, matrixRow } from '../numeric/matrix'
import { addSparseRow, type SparseColumns, sparseDot, sparseSquaredNorm, transposed } from '../numeric/sparse'
import { sumOf } from '../numeric/statistics'
import type { Predictor } from '../pipeline/model'
import { isRadial, kernelAt } from '../svm/kernel'
import { dot } from '../svm/linear'
import { type PathSlopes, type PathStart, slopesAlong } from '../svm/simd/path-slopes'
import { type TypicalRow, typicalRow } from './typical-row'

/** What is explained: a weighted sum of machines' scores. */
export type Contrast = { machine: number; share: number }[]

/** A contrast as one function, with a coefficient for every vector of the model. */
export interface Explained {
  coefficients: Float64Array
  /** Under a linear kernel, θ over the dense columns. */
  weights: Float64Array | null
  /** The typical row's score. */
  typical: number
}

export interface Attribution {
  /** One for each dense prepared column, then one for each text. With the typical score they add up to the row's. */
  parts: Float64Array
  /** What each of the row's sparse entries adds to its text's part. The rest of that is for the terms that it lacks. */
  entries: Float64Array
}

/** A text feature, whose sparse columns run from `first` up to `end`. The support vectors stand for its training rows. */
interface TypicalText {
  first: number
  end: number
  /** The mean of ‖x‖². */
  square: number
  /** Each vector's dot product with the mean text. */
  products: Float64Array
}

/** Gauss–Legendre's rule of three points on 0 … 1, as places and weights. */
const RULE = [
  [0.5 - Math.sqrt(0.15), 5 / 18],
  [0.5, 8 / 18],
  [0.5 + Math.sqrt(0.15), 5 / 18]
]
/** The path is cut into more pieces while the parts miss the score by this share of their sizes. */
const TOLERANCE = 0.01
const MOST_PIECES = 16

function typicalTexts({ preparation, svm }: Predictor): TypicalText[] {
  const { sparse, rows } = svm.vectors
  if (!sparse) return []
  return textsAmong(preparation.features).map(({ feature, first }) => {
    const [end, mean] = [first + termCount(feature), new Float64Array(sparse.columns)]
    let square = 0
    for (let at = sparse.starts[0]; at < sparse.starts[rows]; at++) {
      if (sparse.indexes[at] < first || sparse.indexes[at] >= end) continue
      mean[sparse.indexes[at]] += sparse.values[at] / rows
      square += sparse.values[at] ** 2 / rows
    }
    return { first, end, square, products: tabulate(rows, (vector) => sparseDot(sparse, vector, mean, 0)) }
  })
}

export class Attributor {
  private readonly typical: TypicalRow
  private readonly texts: TypicalText[]
  /** For each sparse column, the vectors that have it. */
  private readonly byTerm: SparseColumns | null
  private readonly radial: boolean
  private readonly start: PathStart
  /** For each part, the typical row's term of s that is the same for every vector. */
  private readonly squaresBefore: Float64Array

  constructor(private readonly predictor: Predictor) {
    const { kernel, vectors } = predictor.svm
    const { sparse, columns } = vectors
    this.typical = typicalRow(predictor.preparation)
    this.texts = typicalTexts(predictor)
    this.byTerm = sparse ? transposed(sparse) : null
    this.radial = isRadial(kernel.kind)
    const { means, variances, discrete } = this.typical
    const starts = tabulate(vectors.rows, (vector) => {
      const row = matrixRow(vectors, vector)
      const texts = sumOf(this.texts.map(({ products }) => products[vector]))
      if (!this.radial) return dot(row, means) + texts
      const dense = row.reduce((sum, cell, column) => sum + (cell - means[column]) ** 2, 0)
      return dense + (sparse ? sparseSquaredNorm(sparse, vector) : 0) - 2 * texts
    })
    this.start = { kernel, vectors, origin: this.radial ? means : new Float64Array(columns), starts }
    this.squaresBefore = tabulate(columns + this.texts.length, (at) =>
      !this.radial ? 0 : at < columns ? discrete[at] * variances[at] : this.texts[at - columns].square
    )
  }

  explained(contrast: Contrast): Explained {
    const { kernel, vectors, machines } = this.predictor.svm
    const coefficients = new Float64Array(vectors.rows)
    const weights = kernel.kind === 'linear' ? new Float64Array(vectors.columns) : null
    const [dense, before] = [{ ...vectors, sparse: undefined }, sumOf(this.squaresBefore)]
    let typical = 0
    for (const { machine, share } of contrast) {
      const own = machines[machine]
      typical += share * own.bias
      own.weights?.forEach((weight, column) => weights && (weights[column] += share * weight))
      own.vectors.forEach((vector, at) => {
        coefficients[vector] += share * own.coefficients[at]
        if (weights && !own.weights) addRow(dense, vector, share * own.coefficients[at], weights)
      })
    }
    typical += weights
      ? dot(weights, this.typical.means) +
        sumOf(this.texts.map(({ products }) => dot(products, coefficients)))
      : dot(
          coefficients,
          this.start.starts.map((start) => kernelAt(kernel, start + before))
        )
    return { coefficients, weights, typical }
  }

  /** `score` is the row's own, by the same contrast. */
  attribute(explained: Explained, matrix: Matrix, row: number, score: number): Attribution {
    const { means } = this.typical
    const step = tabulate(
      means.length,
      (column) => matrix.values[row * means.length + column] - means[column]
    )
    const terms = matrix.sparse ? termsOfRow(matrix.sparse, row) : NO_TERMS
    const squares = tabulate(this.squaresBefore.length, (at) => (at < step.length ? step[at] ** 2 : 0))
    terms.indexes.forEach((term, at) => (squares[this.partOfTerm(term)] += terms.values[at] ** 2))
    for (let pieces = 1; ; pieces *= 4) {
      const { parts, entries } = this.integrate(explained, { step, terms, squares }, pieces)
      const missed = score - explained.typical - sumOf(parts)
      const size = parts.reduce((sum, part) => sum + Math.abs(part), 0)
      if (!explained.weights && pieces < MOST_PIECES && Math.abs(missed) > TOLERANCE * size) continue
      // What a quadrature misses is a slope along the path, of which each column's share goes by its squared step.
      const length = sumOf(squares)
      if (length > 0) for (let at = 0; at < parts.length; at++) parts[at] += missed * (squares[at] / length)
      return { parts, entries }
    }
  }

  private partOfTerm(term: number): number {
    return this.typical.means.length + this.texts.findIndex(({ end }) => term < end)
  }

  private integrate(explained: Explained, path: Path, pieces: number): Attribution {
    const { radial, squaresBefore, byTerm } = this
    const { step, terms, squares } = path
    const factor = radial ? -2 : 1
    const places = Array.from({ length: pieces }, (_, piece) =>
      RULE.map(([place, weight]) => ({ t: (piece + place) / pieces, weight: weight / pieces }))
    ).flat()
    const { byVector, byNode, byColumn } = explained.weights
      ? { byVector: explained.coefficients, byNode: [], byColumn: explained.weights }
      : this.slopes(explained, path, places)
    const [slope, moment] = [sumOf(byNode), sumOf(byNode.map((sum, node) => sum * places[node].t))]
    const parts = tabulate(squares.length, (at) => {
      const own = this.moves(at) ? 2 * moment * squares[at] : slope * (squares[at] - squaresBefore[at])
      const shared =
        at < step.length ? step[at] * byColumn[at] : -dot(byVector, this.texts[at - step.length].products)
      return (radial ? own : 0) + factor * shared
    })
    const entries = tabulate(terms.indexes.length, (at) =>
      byTerm ? factor * terms.values[at] * sparseDot(byTerm, terms.indexes[at], byVector, 0) : 0
    )
    entries.forEach((entry, at) => (parts[this.partOfTerm(terms.indexes[at])] += entry))
    return { parts, entries }
  }

  /** Whether a part's column goes in a straight line. */
  private moves(at: number): boolean {
    return at < this.typical.discrete.length && !this.typical.discrete[at]
  }

  private slopes(
    { coefficients }: Explained,
    { step, terms, squares }: Path,
    places: { t: number; weight: number }[]
  ): PathSlopes {
    const { radial, byTerm } = this
    const rates = byTerm && new Float64Array(coefficients.length)
    if (byTerm && rates) {
      terms.indexes.forEach((term, at) => addSparseRow(byTerm, term, terms.values[at], rates, 0))
      for (const { products } of this.texts) products.forEach((product, vector) => (rates[vector] -= product))
    }
    const before = sumOf(this.squaresBefore)
    const moving = squares.reduce((sum, square, at) => (this.moves(at) ? sum + square : sum), 0)
    const after = sumOf(squares) - moving
    const nodes = places.map(({ t, weight }) => ({
      pace: radial ? -2 * t : t,
      offset: radial ? t * t * moving + t * after + (1 - t) * before : 0,
      weight
    }))
    return slopesAlong(this.start, coefficients, step, rates, nodes)
  }
}

type Terms = Pick<SparseColumns, 'indexes' | 'values'>

/** From the typical row to another. */
interface Path {
  /** x − μ over the dense columns. */
  step: Float64Array
  /** The row's sparse entries. */
  terms: Terms
  /** For each part: its step squared, or its text's ‖x‖². */
  squares: Float64Array
}

const NO_TERMS: Terms = { indexes: new Int32Array(0), values: new Float32Array(0) }

function termsOfRow({ starts, indexes, values }: SparseColumns, row: number): Terms {
  return {
    indexes: indexes.subarray(starts[row], starts[row + 1]),
    values: values.subarray(starts[row], starts[row + 1])
  }
}
