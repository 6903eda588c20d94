// What page-figures.js reads off the window.
import type { RowsToScore } from '#contract/predict'

export interface FitFigures {
  modelId: number
  savedAs: string | null
  /** The model whose picture is on show. */
  pictureOf: number | null
  headline: string | null
  /** Each tile's value, by its label. */
  scoreTiles: Record<string, string>
  detailsFrom: string | null
  confusion: string[]
  allScores: string[]
  thresholdTiles: Record<string, string>
  plan: string | null
  primalValue: string | null
  search: string | null
}

export interface PredictFigures {
  modelId: number
  label: string | null
  origin: Exclude<RowsToScore['from'], 'dataset'>
  card: string
  /** The first rows' cells, by their headings. */
  rows: Record<string, string>[]
}

export interface Figures {
  dataset: string | null
  fit: FitFigures | null
  predict: PredictFigures | null
  compare: { modelId: number; cells: Record<string, string> }[]
}
