import { readFileSync } from 'node:fs'
import { button, command, expect, expectAccessible, fitInput, sample, showTab, test } from './harness'
import { fitAndDraw, openFitTab } from './harness/fit-tab'

const csv = (rows: unknown[][]) => rows.map((row) => row.join(',')).join('\n')
const each = <Value>(length: number, make: (row: number) => Value) =>
  Array.from({ length }, (_, row) => make(row))
const scatter = (row: number, step: number) => ((row * step) % 997) / 997

test('a run is kept over a restart, and its outcomes give a verdict and a new fit', async ({ margin }) => {
  const sale = (row: number, growth: number) => {
    const visits = Math.round(100 * scatter(row, 389) + 60 * (growth - 1))
    return [`shop-${row}`, visits, Math.round(growth * (10 * visits + 80 * scatter(row, 577)))]
  }
  const past = margin.file(
    'past.csv',
    csv([['shop', 'visits', 'sales'], ...each(300, (row) => sale(row, 1))])
  )
  const later = each(120, (row) => sale(300 + row, 2))
  const input = await fitInput(margin, await margin.importFile(past), {
    target: 'sales',
    features: ['visits'],
    interval: 0.9
  })
  await margin.call('model.save', { modelId: (await margin.call('fit.run', input)).id })

  await showTab(margin.page, 'Predict')
  await margin.dialogs.open(
    margin.file('june.csv', csv([['shop', 'visits'], ...later.map((row) => row.slice(0, 2))]))
  )
  await button(margin.page, 'Choose a file…').click()
  await expect(margin.page.getByRole('radio', { name: /An earlier run/ })).toBeEnabled()

  await margin.restart()
  const { page } = margin
  await showTab(page, 'Predict')
  await page.getByRole('radio', { name: /An earlier run/ }).check()
  await expect(page.getByText(/scored these 120 rows of “june.csv” on/)).toBeVisible()
  const outcomes = later.slice(20).map(([shop, , sales]) => [shop, sales])
  await margin.dialogs.open(margin.file('outcomes.csv', csv([['shop', 'actual'], ...outcomes.reverse()])))
  await button(page, 'Add the outcomes…').click()
  await expect(page.getByText('Found the outcomes of 100 of 120 rows, by “shop”.')).toBeVisible()
  await expect(page.getByLabel('Verdict')).toContainText(
    /promised an error .* worse, by more than .* The 90% intervals held 0% of the true values\. “visits” has shifted\./
  )
  await expectAccessible(page)

  await button(page, 'Add these rows and fit again…').click()
  await expect(page.getByRole('dialog')).toContainText('100 rows')
})

test('rows are labelled by keyboard, and are learnt from but never tested on', async ({ margin }) => {
  const [header, ...lines] = readFileSync(sample('penguins.csv'), 'utf8').trim().split('\n')
  const partly = lines.map((line, row) => (row % 4 === 0 ? line : line.replace(/^\w+/, '')))
  const path = margin.file('partly.csv', [header, ...partly].join('\n'))
  await openFitTab(margin, path, { target: 'species', holdout: 0.25, refit: false })
  await fitAndDraw(margin)
  const { page } = margin
  const dialog = page.getByRole('dialog')
  await button(page, 'Label more rows…').first().click()
  for (let count = 1; count <= 12; count++) {
    const question = await dialog.getByRole('heading', { name: /^Row / }).innerText()
    const species = lines[Number(/\d+/.exec(question)![0]) - 1].split(',')[0]
    await page.keyboard.press(String(['Adelie', 'Chinstrap', 'Gentoo'].indexOf(species) + 1))
    await expect(dialog.getByRole('status')).toContainText(`${count} row`)
  }
  await expectAccessible(page)
  await button(dialog, 'Done').click()
  await page.getByRole('tab', { name: 'Labels' }).click()
  await expect(page.getByText('246 rows have no “species”')).toBeVisible()
  await showTab(page, 'Data')
  await expect(page.getByText(/12 cells/)).toBeVisible()
})

test('a wrong label leads the disputed ones, and its correction is a step', async ({ margin }) => {
  const lines = readFileSync(sample('penguins.csv'), 'utf8').split('\n')
  lines[10] = lines[10].replace('Adelie', 'Gentoo')
  await openFitTab(margin, margin.file('wrong.csv', lines.join('\n')), { target: 'species' })
  await fitAndDraw(margin)
  const { page } = margin
  await page.getByRole('tab', { name: 'Labels' }).click()
  await page.getByLabel('Label of row 10', { exact: true }).selectOption({ label: 'Adelie' })
  await expectAccessible(page)
  await button(page, 'Correct 1 label').click()
  await expect(page.getByLabel('Label of row 10', { exact: true })).toBeHidden()
  await showTab(page, 'Data')
  await expect(page.getByText(/Gentoo.*Adelie/).first()).toBeVisible()
})

test('a benefit from a column turns probabilities on, and ranks the top rows by expected gain', ({
  unlaunched
}) => {
  const loans = each(400, (row) => [
    scatter(row, 389),
    100 * (1 + (row % 20)),
    scatter(row, 389) > scatter(row, 577) ? 'yes' : 'no'
  ])
  const path = unlaunched.file('loans.csv', csv([['rating', 'size', 'repaid'], ...loans]))
  const model = unlaunched.file('model.json')
  const stakes = ['--benefit=0.1', '--benefit-by=size', '--action-cost=20']
  expect(
    command('train', path, '--target=repaid', '--features=rating', ...stakes, '--out', model).status
  ).toBe(0)
  const { stdout } = command(
    'predict',
    model,
    path,
    '--top=50',
    '--columns=size,probability_yes,expected_gain'
  )
  const rows = stdout
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',').map(Number))
  expect(rows).toHaveLength(50)
  for (const [size, probability, gain] of rows) expect(gain).toBeCloseTo(0.1 * size * probability - 20, 2)
  const gains = rows.map((row) => row[2])
  expect(gains).toEqual([...gains].sort((a, b) => b - a))
})
