<script setup lang="ts">
// Lists the findings about the data, each with buttons for its remedies.
import { computed } from 'vue'
import type { RowRule } from '#contract/steps'
import type { Finding } from '#core/explore/findings'
import { replaceTransforms, suits } from '#core/features/transform'
import { findNamed, without } from '#core/named'
import { counted } from '#core/phrases'
import type { FitSettings } from '#core/settings/settings'
import { describeFinding, describeOffer } from '#presentation/findings'
import { describeTransforms } from '#presentation/transforms'
import { useFit } from '../model-state/use-fit'
import { isActing } from '../state/actions'
import { useDataset, versionKey } from '../state/dataset'
import { useSelection } from '../state/selection'
import { editSteps } from '../steps/edit-steps'

const props = defineProps<{ findings: Finding[]; settings: FitSettings }>()

const dataset = useDataset()
const selection = useSelection()
const fit = useFit()

/** The Data tab's label for the rows that each kind of finding selects. */
const origins: Partial<Record<Finding['code'], string>> = {
  duplicates: 'duplicates and their originals',
  'rare-classes': 'of rare classes',
  'extreme-values': 'with extreme values',
  'no-target': 'without a target'
}

const features = computed(() => new Set(props.settings.features))
const transformsByColumn = computed(() => describeTransforms(props.settings.transforms))

function columnsToTransform({ transforms = [] }: Finding): string[] {
  return [...new Set(transforms.map(({ column }) => column))]
}

/** True if the fit uses every column that the finding offers to transform, and transforms it in some way. */
function isTransformed(finding: Finding): boolean {
  const columns = columnsToTransform(finding)
  const isUsed = (name: string): boolean => features.value.has(name) || name === props.settings.target
  return columns.length > 0 && columns.every((name) => isUsed(name) && transformsByColumn.value.has(name))
}

function featuresAmong({ columns = [] }: Finding): string[] {
  return columns.filter((name) => features.value.has(name))
}

/** Says what the settings already do about a finding. Returns null if they do nothing. */
function describeResolution(finding: Finding): string | null {
  const { code, columns } = finding
  const { classWeights, target } = props.settings
  if (isTransformed(finding)) {
    const descriptions = new Set(
      columnsToTransform(finding).map((name) => transformsByColumn.value.get(name))
    )
    const [description] = descriptions
    return descriptions.size > 1 ? 'Transformed' : `Used: ${description}`
  }
  if (code === 'rare-classes' && classWeights !== 'equal') return 'Classes are weighted'
  if (columns && featuresAmong(finding).length === 0 && !columns.includes(target))
    return 'Left out of the fit'
  return null
}

const entries = computed(() =>
  props.findings.map((finding) => ({
    ...finding,
    finding,
    message: describeFinding(finding),
    usedFeatures: featuresAmong(finding),
    offer: finding.transforms && !isTransformed(finding) ? describeOffer(finding) : null,
    resolution: describeResolution(finding)
  }))
)

function leaveOut(names: string[]): void {
  fit.change({ features: without(props.settings.features, names) })
}

function applyTransforms(finding: Finding): void {
  const { transforms = [] } = finding
  if (!fit.settings) return
  const suited = transforms.filter((transform) => {
    const column = findNamed(fit.columns, transform.column)
    return column && suits(transform, column.type)
  })
  // Transforming a long-tailed column does not add it to the features if the user has left it out.
  const addedFeatures = finding.code === 'long-tail' ? [] : suited.map(({ column }) => column)
  fit.change({
    transforms: replaceTransforms(fit.settings.transforms, suited),
    features: [...fit.settings.features, ...addedFeatures]
  })
}

function showRows(rows: Int32Array, code: Finding['code']): void {
  selection.set(rows, origins[code])
  selection.showInData()
}

/** Duplicates are left out by a rule, which also holds for later files. */
function ruleWithout(finding: Finding): RowRule {
  if (finding.code !== 'duplicates')
    return { type: 'select', rows: finding.removableRows ?? new Int32Array(0), keep: false }
  const compared = without(fit.columns, finding.identifiers).filter(({ computed }) => !computed)
  const columns = finding.identifiers.length > 0 ? compared.map(({ name }) => name) : []
  return { type: 'put', index: null, step: { kind: 'distinct', columns } }
}

function leaveOutRows(finding: Finding): void {
  const rows = counted(finding.removableRows?.length ?? 0, 'row')
  const { versionId } = dataset.value
  void editSteps(dataset.value, {
    versionId,
    edit: ruleWithout(finding),
    doing: `Leaving out ${rows}`,
    done: `Added a step that leaves out ${rows}`
  })
}
</script>

<template>
  <div class="stack grow">
    <p v-if="entries.length === 0" class="muted">
      Margin found no identifiers, constant or mostly empty columns, duplicate rows, or problems with the
      target.
    </p>
    <ul v-else>
      <li
        v-for="{ code, message, usedFeatures, rows, removableRows, resolution, offer, finding } in entries"
        :key="code"
        class="row"
        :class="{ open: !resolution && code !== 'no-target' }"
      >
        <p class="grow breaks" :class="{ muted: resolution }">{{ message }}</p>
        <div class="remedies row wrap">
          <span v-if="resolution" class="resolution small good">✓ {{ resolution }}</span>
          <button v-if="offer" class="button small" @click="applyTransforms(finding)">
            {{ offer }}
          </button>
          <button v-if="usedFeatures.length > 0" class="button small" @click="leaveOut(usedFeatures)">
            Leave {{ usedFeatures.length > 1 ? 'them' : 'it' }} out
          </button>
          <button
            v-if="code === 'rare-classes' && !resolution"
            class="button small"
            @click="fit.change({ classWeights: 'balanced' })"
          >
            Balance the class weights
          </button>
          <button v-if="rows" class="button small" @click="showRows(rows, code)">Show the rows</button>
          <button
            v-if="removableRows"
            class="button small"
            :disabled="isActing(versionKey(dataset.id))"
            @click="leaveOutRows(finding)"
          >
            Leave the rows out
          </button>
        </div>
      </li>
    </ul>
  </div>
</template>

<style scoped>
li {
  align-items: baseline;
  gap: 10px;
  padding: 7px 0;
}
li + li {
  border-top: 1px solid var(--sunken);
}
li::before {
  content: '';
  flex: none;
  width: 8px;
  height: 8px;
  border-radius: 50%;
  background: var(--line-strong);
}
li.open::before {
  background: var(--warn);
}
.resolution {
  width: max-content;
  max-width: 160px;
}
.remedies {
  align-items: baseline;
  justify-content: flex-end;
  gap: 4px 6px;
  flex: 0 1 min-content;
  min-width: min-content;
}
.remedies:has(> :nth-child(2)) {
  flex-basis: 34%;
}
</style>
