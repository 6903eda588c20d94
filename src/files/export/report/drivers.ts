// The columns that a report's first page may call the model's drivers.
import { directionOf, type Effect, spanOf } from '#core/explain/effects'
import { clearlyImportant } from '#core/explain/clear-importance'
import { tellingWords } from '#core/explain/words'
import { listed, quoted, shortened } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import { findsOutliers } from '#core/tasks/by-task'
import { metricInWords } from '#core/tasks/metrics'
import { describeCover, describeDirection, effectName, effectSubject } from '#presentation/effects'
import { formatPercent } from '#presentation/numbers'
import { sideNames } from '#presentation/words'
import type { Evidence, ReportContent } from './content'
import { type Content, markup, type Markup, paragraph, section, table } from './html'
import { pixel } from './plot'
import { classColours } from './style'

const TITLE = 'What drives it?'
const MOST_DRIVERS = 5
const MOST_WORDS = 3
const MOST_SIDES = 3
const LONGEST_NAME = 32
/** Without a test, a column is listed if it moves the prediction by this share of what the first one does. */
const LEAST_SPAN = 0.2

interface Driver {
  name: string
  importance: number
  /** Its effect on the prediction, or a text's telling words. */
  words: string
}

/** By feature. With no unseen rows to shuffle, a column matters by how far it moves the prediction. */
function importanceOf({ importance, effects }: Evidence): Map<string, number> {
  if (importance) return new Map(clearlyImportant(importance).map(({ name, loss }) => [name, loss]))
  const spans = effects
    .filter((effect) => directionOf(effect).shape !== 'flat')
    .map(({ feature, lines }) => ({ name: feature.name, span: spanOf(lines[0].predicted) }))
    .sort((a, b) => a.span - b.span)
  const widest = spans.at(-1)?.span ?? 0
  return new Map(
    spans.filter(({ span }) => span >= LEAST_SPAN * widest).map(({ name, span }) => [name, span])
  )
}

function textDrivers(model: Model): { feature: string; words: string }[] {
  const names = sideNames(model.fittedTarget)
  return tellingWords(model, MOST_WORDS, MOST_SIDES).map(({ feature, sides }) => ({
    feature,
    words: sides
      .flatMap((words, side) =>
        words.length > 0 ? `${listed(words.map(({ word }) => quoted(word)))} point to ${names[side]}` : []
      )
      .join('; ')
  }))
}

/** The most important first. */
export function driversOf({ model, evidence }: ReportContent): Driver[] {
  if (!evidence) return []
  const importances = importanceOf(evidence)
  const texts = textDrivers(model)
  // An untested text has no effect to be measured by, so it comes first.
  if (!evidence.importance) for (const { feature } of texts) importances.set(feature, Number.MAX_VALUE)
  const phrase = (effect: Effect): string => `The ${effectSubject(effect)} ${describeDirection(effect)}`
  const drivers = [...importances].flatMap(([name, importance]): Driver[] => {
    const text = texts.find(({ feature }) => feature === name)
    if (text) return [{ name, importance, words: text.words }]
    const effects = evidence.effects.filter(({ feature }) => feature.name === name)
    const widest = Math.max(...effects.map(({ lines }) => spanOf(lines[0].predicted)))
    const moving = effects.filter(
      (effect) =>
        directionOf(effect).shape !== 'flat' && spanOf(effect.lines[0].predicted) >= LEAST_SPAN * widest
    )
    if (moving.length === 0) return [{ name, importance, words: 'It has no simple effect of its own' }]
    return moving.map((effect) => ({ name: effectName(effect), importance, words: phrase(effect) }))
  })
  return drivers.sort((a, b) => b.importance - a.importance).slice(0, MOST_DRIVERS)
}

function bar(share: number): Markup {
  return markup`<svg class="bar" viewBox="0 0 120 10" role="img" aria-label="${formatPercent(share, 0)} of the first"><rect width="${pixel(Math.max(2, 120 * share))}" height="10" rx="2" fill="${classColours[0]}"/></svg>`
}

export function driversSection(content: ReportContent): Content {
  const { model, evidence } = content
  if (!evidence || findsOutliers(model.fittedTarget)) return null
  const { importance, effects } = evidence
  const drivers = driversOf(content)
  if (drivers.length === 0) {
    const none =
      importance &&
      `No column stands out. On rows that it had not seen, none helps its ${metricInWords(importance.metric)} by clearly more than chance would.`
    return none && section(TITLE, paragraph(none))
  }
  const [covered] = effects.flatMap((effect) => {
    const words = drivers.some(({ name }) => name === effectName(effect)) ? null : describeCover(effect)
    return words ? [`${effectName(effect)} is not among these. ${words}`] : []
  })
  return section(
    TITLE,
    table(
      ['Column', importance ? 'Importance' : '', 'Its effect'],
      drivers.map((driver) => [
        shortened(driver.name, LONGEST_NAME),
        importance && bar(driver.importance / drivers[0].importance),
        shortened(driver.words, 200)
      ])
    ),
    !importance &&
      markup`<small>These move its predictions most. With no rows to test on, that may be chance.</small>`,
    !!covered && markup`<small>${shortened(covered, 300)}</small>`
  )
}
