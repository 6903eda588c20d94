// Runs in the page. It reads, in one step, the figures on show and the model that they are shown for.
/* global document */
const find = (selector) => document.querySelector(selector)
const textOf = (element) => element?.textContent.trim().replace(/\s+/g, ' ') ?? null

/** All matches but those that are marked as an earlier model's, with their buttons off. */
const claimed = (selector) =>
  [...document.querySelectorAll(selector)].filter((element) => !element.closest('[inert], .earlier'))

function tilesIn(selector) {
  const tiles = claimed(`${selector} [role=group]:has(> .value)`)
  const entries = tiles.map((tile) => [tile.ariaLabel, textOf(tile.querySelector('.value'))])
  return Object.fromEntries(entries.filter(([, value]) => value !== '–'))
}

function namedModel(selector) {
  return Number(find(`${selector}[data-named-model]`)?.dataset.namedModel) || null
}

function fitFigures() {
  const modelId = namedModel('.results')
  if (!modelId) return null
  const isPictureClaimed = claimed('.picture [data-model] canvas').length > 0
  return {
    modelId,
    savedAs: find('.saved')?.title ?? null,
    pictureOf: isPictureClaimed ? Number(find('.picture [data-model]').dataset.model) : null,
    headline: textOf(claimed('[aria-label="How good it is"] h2:not(.muted)')[0]),
    scoreTiles: tilesIn('.performance .tiles'),
    detailsFrom: textOf(find('[aria-label="Rows that the details are from"] [aria-checked=true]')),
    confusion: claimed('[aria-label="Confusion matrix"] tbody td').map(textOf),
    allScores: claimed('[aria-label="All scores"] tbody td:first-of-type').map(textOf),
    thresholdTiles: tilesIn('[aria-label=Threshold]'),
    plan: textOf(claimed('[aria-label="The plan"] strong')[0]),
    primalValue: tilesIn('.panels')['Primal value'] ?? null,
    search: textOf(find('[aria-label="The search"]'))
  }
}

function predictFigures() {
  const modelId = namedModel('.predict')
  if (!modelId) return null
  const grid = '[role=grid][aria-label=Predictions]'
  const headingOf = (cell) => find(`${grid} [role=columnheader][aria-colindex="${cell.ariaColIndex}"] .name`)
  const lines = claimed(`${grid} .line`).slice(0, 5)
  return {
    modelId,
    label: textOf(find('select[aria-label=Model]')?.selectedOptions[0]),
    origin: find('.origins input:checked').value,
    card: textOf(find('[aria-label="What to predict"]')),
    rows: lines.map((line) =>
      Object.fromEntries(
        [...line.querySelectorAll('[role=gridcell]')].map((cell) => [textOf(headingOf(cell)), textOf(cell)])
      )
    )
  }
}

function compareFigures() {
  const headings = claimed('[aria-label="Saved models"] thead th').map(textOf)
  return claimed('[aria-label="Saved models"] tbody tr:has(input)').map((line) => ({
    modelId: Number(line.querySelector('input').value),
    cells: Object.fromEntries(
      [...line.children].map((cell, place) => [headings[place], textOf(cell.querySelector('span'))])
    )
  }))
}

globalThis.figures = () => ({
  dataset: globalThis.user.dataset(),
  fit: fitFigures(),
  predict: predictFigures(),
  compare: compareFigures()
})
