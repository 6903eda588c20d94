import { spawnSync } from 'node:child_process'
import { expect, noiseCsv, sample, showTab, test } from './harness'
import { openFitTab } from './harness/fit-tab'

test('one click tunes and reports a fair score; any cell can be applied, and taken back', async ({
  margin
}) => {
  await openFitTab(margin, sample('penguins.csv'))
  const { page } = margin
  await page.getByRole('combobox', { name: 'Predict' }).selectOption({ label: 'sex' })
  await page.getByRole('button', { name: 'Tune C and γ' }).click()
  const dialog = page.getByRole('dialog', { name: 'Tune the settings' })
  await expect(dialog.getByRole('group', { name: 'Accuracy in the search · optimistic' })).toContainText(
    /9\d\.\d%/
  )
  await expect(dialog.getByText('67 held-out rows that the search never saw')).toBeVisible()
  const place = dialog.getByRole('heading', { name: /^C = / })
  const best = await place.innerText()

  await dialog.getByRole('group', { name: /^Heat map/ }).focus()
  for (let step = 0; step < 16; step++) await page.keyboard.press('ArrowUp')
  await expect(place).not.toHaveText(best)
  const gamma = (await place.innerText()).split('γ = ')[1]
  await dialog.getByRole('button', { name: 'Use these settings' }).click()
  await expect(dialog.getByRole('group', { name: 'Held-out accuracy' })).toBeVisible()
  await dialog.getByRole('button', { name: 'Done' }).click()
  await expect(page.getByRole('textbox', { name: 'γ' })).toHaveValue(gamma)
  await showTab(page, 'Performance')
  await expect(page.getByRole('group', { name: /^Cross-validated/ })).toContainText('optimistic')

  await page.getByRole('button', { name: 'Tune C and γ' }).click()
  await dialog.getByRole('button', { name: 'Restore the earlier settings' }).click()
  await dialog.getByRole('button', { name: 'Done' }).click()
  await expect(page.getByRole('textbox', { name: 'γ' })).toHaveValue('')
  await expect(page.getByRole('group', { name: /^Cross-validated/ })).not.toContainText('optimistic')
})

test('stopping a long search keeps its cells, and applies the best of them', async ({ margin }) => {
  await openFitTab(margin, margin.file('noise.csv', noiseCsv(3000, 8)))
  const { page } = margin
  await page.getByRole('button', { name: 'Tune C and γ' }).click()
  const dialog = page.getByRole('dialog', { name: 'Tune the settings' })
  await expect(dialog.getByText('The best so far')).toBeVisible()
  await dialog.getByRole('button', { name: 'Stop' }).click()
  await expect(dialog.getByText('stopped early')).toBeVisible()
  await expect(dialog.getByRole('button', { name: 'In use' })).toBeVisible()
})

test('a wide table’s features are searched, and ticked by keyboard', async ({ margin }) => {
  await openFitTab(margin, margin.file('wide.csv', noiseCsv(40, 2000)))
  const { page } = margin
  const features = page.getByRole('group', { name: 'Features' })
  await expect(features.getByRole('combobox')).toHaveAttribute('title', /relevance on 32 training rows/)
  expect(await features.getByRole('checkbox').count()).toBeLessThan(100)
  await features.getByRole('button', { name: 'None' }).click()
  await features.getByRole('combobox').selectOption({ label: 'File order' })
  await features.getByRole('checkbox').first().focus()
  for (const key of ['End', 'Space', 'ArrowUp', 'Space']) await page.keyboard.press(key)
  await expect(features.getByRole('checkbox', { name: 'x1999' })).toBeChecked()
  await expect(features.getByRole('checkbox', { name: 'x2000' })).toBeInViewport()

  await features.getByRole('searchbox').fill('X12')
  await features.getByRole('button', { name: 'All' }).click()
  await expect(features).toContainText('113 of 2,000')
})

test('Best… keeps the best features, and Importance ranks them and shows the weights', async ({ margin }) => {
  await openFitTab(margin, sample('iris.csv'))
  const { page } = margin
  await page.getByRole('radio', { name: 'Linear' }).click()
  await page.getByRole('button', { name: 'Best…' }).click()
  const dialog = page.getByRole('dialog', { name: 'Keep the best features' })
  await dialog.getByRole('radio', { name: 'Recursive elimination' }).click()
  await expect(dialog.getByText('within a standard error of the best.')).toBeVisible()
  await dialog.getByRole('textbox', { name: 'Features to keep' }).fill('2')
  await page.keyboard.press('Enter')
  await expect(dialog.getByRole('listitem')).toHaveText([/^petal/, /^petal/])
  await dialog.getByRole('button', { name: 'Keep the best 2' }).click()
  await expect(page.getByRole('listitem').filter({ hasText: 'not kept' })).toHaveText([/^sepal/, /^sepal/])

  await showTab(page, 'Performance')
  await expect(page.getByRole('group', { name: /^Cross-validated/ })).toContainText('optimistic')

  await page.getByRole('tab', { name: 'Importance' }).click()
  await expect(page.getByText('On 30 held-out rows.')).toBeVisible()
  await expect(page.getByRole('img', { name: 'Weights of the linear model' })).toBeVisible()
  await page.getByRole('button', { name: 'Table of Permutation importance' }).click()
  await expect(page.getByRole('dialog').getByText(/^petal/)).toHaveCount(2)
})

test('the command reports nested folds when there is no holdout, and refuses a hard margin', () => {
  const tune = (...flags: string[]) =>
    spawnSync(
      process.execPath,
      ['bin/margin.js', 'tune', sample('iris.csv'), '--target', 'species', ...flags],
      { encoding: 'utf8' }
    )
  const { search, C, holdout, crossValidation } = JSON.parse(
    tune('--holdout=0', '--gamma=0.2', '--metric=balanced-accuracy', '--select-top=2', '--json').stdout
  )
  expect(search).toMatchObject({
    metric: 'balancedAccuracy',
    estimate: 'optimistic',
    rows: 150,
    best: { C, gamma: 0.2 }
  })
  expect([holdout, crossValidation.estimate, search.nested.length]).toEqual([null, 'nested', 5])
  expect(crossValidation.accuracy).toBeGreaterThan(0.9)
  expect(tune('-C', 'hard')).toMatchObject({ status: 2, stderr: expect.stringContaining('number for C') })
})
