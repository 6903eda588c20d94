// The section of the first page that names the columns which drive the model's predictions.
import { clearlyImportant } from '#core/explain/clear-importance'
import { directionOf } from '#core/explain/effect-direction'
import { type Effect, spanOf } from '#core/explain/effects'
import { strongestWords } from '#core/explain/words'
import { listed, quoted } from '#core/phrases'
import { shortened, shortenedApart } from '#core/short-names'
import type { Model } from '#core/pipeline/model'
import { needsTarget } from '#core/tasks/by-task'
import { metricInWords } from '#core/tasks/metrics'
import { describeProxies, describeDirection, effectName, effectSubject } from '#presentation/effects'
import { formatPercent } from '#presentation/numbers'
import { sideNames } from '#presentation/words'
import type { Evidence, ReportContent } from './content'
import { type Content, markup, type Markup, paragraph, section, table } from './html'
import { roundPixel } from './plot'
import { BLUE } from './style'

const TITLE = 'What drives it?'
const MAX_DRIVERS = 5
/** The limits for describing a text feature: the words for each class, and the classes. */
const MAX_WORDS = 3
const MAX_SIDES = 3
/** Longer texts are shortened, so that the first page stays one page. */
const MAX_LENGTH = { name: 32, description: 200, note: 300 }
/** An effect is listed if its span of predictions is at least this share of the widest span. */
const MIN_SPAN_SHARE = 0.2
const BAR_WIDTH = 120

/** A row of the section's table: a column that strongly affects the predictions. */
interface Driver {
  name: string
  importance: number
  /** Says how the column moves the prediction or, for a text, which words do. */
  description: string
}

const predictionSpan = (effect: Effect): number => spanOf(effect.lines[0].predicted)
const isFlat = (effect: Effect): boolean => directionOf(effect).shape === 'flat'

/**
 * Returns the importance of each feature that matters. Without permutation importance, uses the span of the feature's
 * effect.
 */
function importanceByFeature({ importance, effects }: Evidence): Map<string, number> {
  if (importance) return new Map(clearlyImportant(importance).map(({ name, loss }) => [name, loss]))
  // A date has several effects. They are in ascending order, so the map keeps the widest.
  const spans = effects
    .filter((effect) => !isFlat(effect))
    .map((effect) => ({ name: effect.feature.name, span: predictionSpan(effect) }))
    .sort((a, b) => a.span - b.span)
  const widest = spans.at(-1)?.span ?? 0
  return new Map(
    spans.filter(({ span }) => span >= MIN_SPAN_SHARE * widest).map(({ name, span }) => [name, span])
  )
}

/** Says, for each text feature, which words point to which class. */
function describeTexts(model: Model): Map<string, string> {
  const names = sideNames(model.fittedTarget)
  const descriptions = new Map<string, string>()
  for (const { feature, sides } of strongestWords(model, MAX_WORDS, MAX_SIDES)) {
    const phrases: string[] = []
    for (const [side, words] of sides.entries()) {
      if (words.length > 0)
        phrases.push(`${listed(words.map(({ word }) => quoted(word)))} point to ${names[side]}`)
    }
    descriptions.set(feature, phrases.join('; '))
  }
  return descriptions
}

/** A feature gives one driver for each of its effects that matters. Only a date has more than one effect. */
function effectDrivers(name: string, importance: number, allEffects: Effect[]): Driver[] {
  const effects = allEffects.filter(({ feature }) => feature.name === name)
  const widest = Math.max(...effects.map(predictionSpan))
  const strongEffects = effects.filter(
    (effect) => !isFlat(effect) && predictionSpan(effect) >= MIN_SPAN_SHARE * widest
  )
  if (strongEffects.length === 0)
    return [{ name, importance, description: 'It has no simple effect of its own' }]
  return strongEffects.map((effect) => ({
    name: effectName(effect),
    importance,
    description: `The ${effectSubject(effect)} ${describeDirection(effect)}`
  }))
}

/** Lists the columns that drive the model, the most important first. */
export function findDrivers({ model, evidence }: ReportContent): Driver[] {
  if (!evidence) return []
  const importances = importanceByFeature(evidence)
  const texts = describeTexts(model)
  if (!evidence.importance) {
    // A text feature has no effect curve to rank it by, so it is listed first.
    for (const name of texts.keys()) importances.set(name, Number.MAX_VALUE)
  }
  const drivers: Driver[] = []
  for (const [name, importance] of importances) {
    const description = texts.get(name)
    if (description === undefined) drivers.push(...effectDrivers(name, importance, evidence.effects))
    else drivers.push({ name, importance, description })
  }
  return drivers.sort((a, b) => b.importance - a.importance).slice(0, MAX_DRIVERS)
}

function importanceBar(shareOfFirst: number): Markup {
  const width = roundPixel(Math.max(2, BAR_WIDTH * shareOfFirst))
  return markup`<svg class="bar" viewBox="0 0 ${BAR_WIDTH} 10" role="img" aria-label="${formatPercent(shareOfFirst, 0)} of the first"><rect width="${width}" height="10" rx="2" fill="${BLUE}"/></svg>`
}

/**
 * Returns a note about the first column that matters in the data but is not listed, because the model uses its
 * proxies.
 */
function absentDriverNote(effects: Effect[], drivers: Driver[]): Markup | null {
  for (const effect of effects) {
    const name = effectName(effect)
    if (drivers.some((driver) => driver.name === name)) continue
    const reason = describeProxies(effect)
    if (!reason) continue
    const note = shortened(`${name} is not among these. ${reason}`, MAX_LENGTH.note)
    return markup`<small>${note}</small>`
  }
  return null
}

export function driversSection(content: ReportContent): Content {
  const { model, evidence } = content
  if (!evidence || !needsTarget(model.fittedTarget)) return null
  const { importance, effects } = evidence
  const drivers = findDrivers(content)
  if (drivers.length === 0) {
    if (!importance) return null
    const text = `No column stands out. On rows that the model had not seen, none improves its ${metricInWords(importance.metric)} by clearly more than chance would.`
    return section(TITLE, paragraph(text))
  }
  const names = shortenedApart(
    drivers.map(({ name }) => name),
    MAX_LENGTH.name
  )
  const rows = drivers.map((driver, at) => [
    names[at],
    importance && importanceBar(driver.importance / drivers[0].importance),
    shortened(driver.description, MAX_LENGTH.description)
  ])
  return section(
    TITLE,
    table(['Column', importance ? 'Importance' : '', 'Its effect'], rows),
    !importance &&
      markup`<small>These move its predictions most. With no rows to test on, that may be chance.</small>`,
    absentDriverNote(effects, drivers)
  )
}
