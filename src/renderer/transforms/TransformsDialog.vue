<script setup lang="ts">
// Edits the transforms of the target and of each ticked feature. Nothing changes until Apply is pressed.
import { computed, ref, shallowRef } from 'vue'
import type { FitColumn } from '#contract/fit'
import {
  replaceTransforms,
  type Transform,
  transformsSchema,
  usualTransforms
} from '#core/features/transform'
import { findNamed } from '#core/named'
import { formatCount } from '#core/phrases'
import type { FitSettings } from '#core/settings/settings'
import { isRegression } from '#core/tasks/by-task'
import { describeTransforms } from '#presentation/transforms'
import { filterByName } from '../ui/choice'
import ModalDialog from '../ui/ModalDialog.vue'
import NameText from '../ui/NameText.vue'
import SearchBox from '../ui/SearchBox.vue'
import { useFit } from '../model-state/use-fit'
import ColumnTransforms from './ColumnTransforms.vue'

const MAX_LISTED = 200
const MAX_WITHOUT_SEARCH = 12
const pluralsByType = { number: 'numbers', date: 'dates', category: 'categories', text: 'text columns' }

const props = defineProps<{ settings: FitSettings }>()
const emit = defineEmits<{ close: [] }>()
const fit = useFit()

const draft = shallowRef(props.settings.transforms)
const search = ref('')
const refusal = ref('')

/** The columns that can be transformed: the target of a regression, and the ticked features. */
const columns = computed(() => {
  const ticked = new Set(props.settings.features)
  const target = fit.columns.filter(
    ({ name }) => name === props.settings.target && isRegression(fit.target.value)
  )
  return [...target, ...fit.columns.filter(({ name }) => ticked.has(name))]
})
const matching = computed(() => filterByName(columns.value, search.value))
const chosenName = ref(props.settings.features[0] ?? props.settings.target)
const column = computed(() => findNamed(columns.value, chosenName.value))
const isTarget = computed(() => chosenName.value === props.settings.target)
const summaries = computed(() => describeTransforms(draft.value))

function describeColumn({ name, type }: FitColumn): string {
  const role = name === props.settings.target ? 'the target' : type
  return summaries.value.has(name) ? `${role} · ${summaries.value.get(name)}` : role
}

/** A column's transforms in the draft. Adds the default transform if the draft only implies it. */
function transformsOf({ name, type }: FitColumn): Transform[] {
  const listed = draft.value.filter((transform) => transform.column === name)
  const impliesDefault = listed.every(({ kind }) => kind === 'gaps')
  return impliesDefault ? [{ column: name, kind: usualTransforms[type] }, ...listed] : listed
}

/** Replaces the transforms of each of `changedColumns` with `transforms`. */
function setTransforms(changedColumns: FitColumn[], transforms: Transform[]): void {
  refusal.value = ''
  const names = new Set(changedColumns.map(({ name }) => name))
  const unchanged = draft.value.filter(({ column }) => !names.has(column))
  const added = changedColumns.flatMap(({ name, type }) => {
    // A default transform on its own is implied, so it is not stored.
    const isDefault = transforms.length === 1 && transforms[0].kind === usualTransforms[type]
    return isDefault ? [] : transforms.map((transform) => ({ ...transform, column: name }))
  })
  draft.value = replaceTransforms(unchanged, added)
}

/**
 * The features that the chosen column's transforms can be copied to, including that column. Empty if a transform
 * lists levels, because levels are specific to one column.
 */
const similarColumns = computed(() => {
  if (!column.value || isTarget.value) return []
  const listsLevels = transformsOf(column.value).some(({ kind }) => kind === 'merge' || kind === 'order')
  if (listsLevels) return []
  const chosenType = column.value.type
  return columns.value.filter(({ name, type }) => type === chosenType && name !== props.settings.target)
})

function apply(): void {
  const unfinished = draft.value.find((transform) => !transformsSchema.safeParse([transform]).success)
  if (unfinished) {
    chosenName.value = unfinished.column
    refusal.value =
      unfinished.kind === 'merge'
        ? 'Tick two or more levels and press Merge, or untick “Levels merged”.'
        : 'An order needs two or more levels.'
    return
  }
  fit.change({ transforms: draft.value })
  emit('close')
}
</script>

<template>
  <ModalDialog
    help="reference/recipes#transforms"
    title="Transforms"
    size="medium"
    dismiss="Cancel"
    @close="$emit('close')"
  >
    <p class="small muted">
      Each transform is learnt from the training rows alone, and goes with the model to new rows and into its
      exports.
    </p>
    <div class="panes row stretch gap-14">
      <div class="columns stack gap-6 flex-none">
        <SearchBox v-if="columns.length > MAX_WITHOUT_SEARCH" v-model="search" label="Find a column" />
        <div class="scrolls grow" role="radiogroup" aria-label="Column">
          <label v-for="entry in matching.slice(0, MAX_LISTED)" :key="entry.name" class="entry">
            <input
              v-model="chosenName"
              class="visually-hidden"
              type="radio"
              name="column"
              :value="entry.name"
              :aria-label="entry.name"
            />
            <NameText :name="entry.name" />
            <span class="small truncate" :class="summaries.has(entry.name) ? 'set' : 'muted'">
              {{ describeColumn(entry) }}
            </span>
          </label>
          <p v-if="matching.length > MAX_LISTED" class="small muted">
            and {{ formatCount(matching.length - MAX_LISTED) }} more. Type to find one.
          </p>
        </div>
      </div>
      <div v-if="column" class="own stack grow scrolls">
        <div class="row flex-none">
          <h3 class="truncate">{{ column.name }}</h3>
          <button
            v-if="similarColumns.length > 1"
            class="link small push"
            @click="setTransforms(similarColumns, transformsOf(column))"
          >
            Use these for all {{ formatCount(similarColumns.length) }} {{ pluralsByType[column.type] }}
          </button>
        </div>
        <ColumnTransforms
          :key="column.name"
          :column
          :is-target
          :transforms="transformsOf(column)"
          @change="setTransforms([column], $event)"
        />
      </div>
      <p v-else class="muted">Tick a feature first.</p>
    </div>
    <template #actions>
      <p v-if="refusal" class="refusal small bad" role="alert">{{ refusal }}</p>
      <button v-else-if="draft.length > 0" class="refusal link small" @click="draft = []">
        Remove them all
      </button>
      <button class="button primary" @click="apply">Apply</button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.panes {
  height: 420px;
  min-height: 0;
}
.columns {
  width: 230px;
  padding-right: 10px;
  border-right: 1px solid var(--line);
}
.entry {
  position: relative;
  display: grid;
  padding: 3px 8px;
  border-radius: var(--radius);
  cursor: pointer;
}
.entry:hover {
  background: var(--canvas);
}
.entry:has(:checked) {
  background: var(--accent-soft);
}
.entry:has(:focus-visible) {
  outline: 2px solid var(--accent);
  outline-offset: -2px;
}
.set {
  color: var(--accent);
}
.own {
  padding: 3px;
}
.refusal {
  order: -1;
  margin-right: auto;
}
</style>
