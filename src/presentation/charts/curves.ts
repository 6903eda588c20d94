// The charts of a test: ROC, precision–recall and calibration for classes, and the sizes of a regression's errors.
import type { CalibrationBin, ClassCurves, Curves, NumberCurves } from '#core/evaluate/curves'
import { counted } from '#core/phrases'
import { byTask, hasClasses, isRegression } from '#core/tasks/by-task'
import { formatInterval } from '../evaluation'
import { formatMetric } from '../metrics'
import { formatPercent } from '../numbers'
import { type ChartLine, type ChartPoint, type LineChartDescription, shareAxis } from './description'
import { classStyle, lineStyle, type Palette } from './styles'

export interface ModelCurves<Kind extends Curves = Curves> {
  curves: Kind
  /** Set only when models are compared. `index` chooses the style of the model's line. */
  model?: { name: string; index: number }
}

export interface CurveContext {
  /** The name of the target column. */
  target: string
  /** The names of all the classes. A regression has none. */
  classes: string[]
  /** The tested rows in words, such as "114 held-out rows". */
  rows: string
  palette: Palette
}

const MAX_BIN_RADIUS = 7
const DIAGONAL = [
  { x: 0, y: 0 },
  { x: 1, y: 1 }
]

/** Describes the charts of one model, or of several that were tested on the same rows. */
export function curveCharts(models: ModelCurves[], context: CurveContext): LineChartDescription[] {
  if (models.length === 0) return []
  return byTask(models[0].curves, {
    classify() {
      const classifiers = models.filter((entry): entry is ModelCurves<ClassCurves> =>
        hasClasses(entry.curves)
      )
      const charts = [rocChart(classifiers, context), precisionRecallChart(classifiers, context)]
      const calibrated = classifiers.filter(({ curves }) => curves.calibration !== null)
      if (calibrated.length > 0) charts.push(calibrationChart(calibrated, context))
      return charts
    },
    regress() {
      const regressions = models.filter((entry): entry is ModelCurves<NumberCurves> =>
        isRegression(entry.curves)
      )
      return [errorChart(regressions, context)]
    }
  })
}

/** In a comparison, a line has its model's name and style. Otherwise it has its class's name and colour. */
function labelAndStyle(
  { curves, model }: ModelCurves<ClassCurves>,
  { classes, palette }: CurveContext
): Omit<ChartLine, 'points'> {
  if (model) return { label: model.name, ...lineStyle(palette, model.index) }
  return { label: curves.name, colour: classStyle(palette, classes.indexOf(curves.name)).colour }
}

function withArea(line: ChartLine, area: number): ChartLine {
  return { ...line, label: `${line.label} · area ${formatMetric('rocAuc', area)}` }
}

function rowsSentence(className: string, { rows, classes }: CurveContext): string {
  return classes.length > 2 ? `On ${rows}, for “${className}” against the rest.` : `On ${rows}.`
}

function rocChart(models: ModelCurves<ClassCurves>[], context: CurveContext): LineChartDescription {
  const { name } = models[0].curves
  return {
    title: 'ROC curve',
    caption: `${rowsSentence(name, context)} Each point is a threshold. Guessing gives an area of 0.5.`,
    x: shareAxis('False-alarm rate'),
    y: shareAxis(`Recall: “${name}” found`),
    lines: models.map((entry) =>
      withArea({ ...labelAndStyle(entry, context), points: entry.curves.roc }, entry.curves.rocAuc)
    ),
    referenceLines: [{ label: 'guessing', points: DIAGONAL }]
  }
}

function precisionRecallChart(
  models: ModelCurves<ClassCurves>[],
  context: CurveContext
): LineChartDescription {
  const { name, share } = models[0].curves
  return {
    title: 'Precision–recall curve',
    caption: `${rowsSentence(name, context)} Guessing has a precision of ${formatPercent(share)}.`,
    x: shareAxis(`Recall: “${name}” found`),
    y: shareAxis('Precision: right alarms'),
    lines: models.map((entry) => {
      const { precisionRecall, averagePrecision } = entry.curves
      return withArea(
        { ...labelAndStyle(entry, context), points: precisionRecall, stepped: true },
        averagePrecision
      )
    }),
    referenceLines: [{ label: 'guessing', points: [0, 1].map((x) => ({ x, y: share })) }]
  }
}

function binPoint({ predicted, observed, rows, interval }: CalibrationBin): ChartPoint {
  return {
    x: predicted,
    y: observed,
    interval,
    radius: Math.min(MAX_BIN_RADIUS, 1.5 + Math.log(rows)),
    note: `${counted(rows, 'row')} · 95%: ${formatInterval('accuracy', interval)}`
  }
}

function calibrationChart(models: ModelCurves<ClassCurves>[], context: CurveContext): LineChartDescription {
  const { name } = models[0].curves
  // The error bars of several models would cover each other.
  const hasErrorBars = models.length === 1
  const sentences = [
    rowsSentence(name, context),
    'Rows are grouped by probability, and larger marks hold more.'
  ]
  if (hasErrorBars) sentences.push('The bars are 95% intervals.')
  return {
    title: 'Calibration',
    caption: sentences.join(' '),
    x: shareAxis(`Predicted probability of “${name}”`),
    y: shareAxis(`Share that are “${name}”`),
    lines: models.map((entry) => ({
      ...labelAndStyle(entry, context),
      points: (entry.curves.calibration ?? []).map(binPoint),
      marker: 'circle',
      intervals: hasErrorBars ? 'errorBars' : undefined
    })),
    referenceLines: [{ label: 'perfect', points: DIAGONAL }]
  }
}

function errorChart(
  models: ModelCurves<NumberCurves>[],
  { target, rows, palette }: CurveContext
): LineChartDescription {
  return {
    title: 'How large the errors are',
    caption: `On ${rows}.`,
    x: { title: `Size of the error in ${target}`, min: 0 },
    y: shareAxis('Rows within that error'),
    lines: models.map(({ curves, model }) => ({
      ...lineStyle(palette, model?.index ?? 0),
      label: model?.name ?? 'this model',
      points: curves.errors
    }))
  }
}
