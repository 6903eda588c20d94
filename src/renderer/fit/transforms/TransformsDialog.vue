<script setup lang="ts">
// How the target and each ticked feature are prepared. Nothing changes until Apply.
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
import { withName } from '../../ui/choice'
import ModalDialog from '../../ui/ModalDialog.vue'
import NameText from '../../ui/NameText.vue'
import SearchBox from '../../ui/SearchBox.vue'
import { useFit } from '../../model-state/use-fit'
import ColumnTransforms from './ColumnTransforms.vue'

const MOST_LISTED = 200
const plurals = { number: 'numbers', date: 'dates', category: 'categories', text: 'text columns' }

const props = defineProps<{ settings: FitSettings }>()
const emit = defineEmits<{ close: [] }>()
const fit = useFit()

const draft = shallowRef(props.settings.transforms)
const search = ref('')
const refusal = ref('')

const columns = computed(() => {
  const ticked = new Set(props.settings.features)
  const target = fit.columns.filter(
    ({ name }) => name === props.settings.target && isRegression(fit.target.value)
  )
  return [...target, ...fit.columns.filter(({ name }) => ticked.has(name))]
})
const found = computed(() => withName(columns.value, search.value))
const chosen = ref(props.settings.features[0] ?? props.settings.target)
const column = computed(() => findNamed(columns.value, chosen.value))
const isTarget = computed(() => chosen.value === props.settings.target)
const summaries = computed(() => describeTransforms(draft.value))

function ownOf({ name, type }: FitColumn): Transform[] {
  const own = draft.value.filter((transform) => transform.column === name)
  return own.some(({ kind }) => kind !== 'gaps')
    ? own
    : [{ column: name, kind: usualTransforms[type] }, ...own]
}

function set(some: FitColumn[], own: Transform[]): void {
  refusal.value = ''
  const names = new Set(some.map(({ name }) => name))
  // The usual one alone needs no mention.
  const given = some.flatMap(({ name, type }) =>
    own.length === 1 && own[0].kind === usualTransforms[type]
      ? []
      : own.map((transform) => ({ ...transform, column: name }))
  )
  draft.value = replaceTransforms(
    draft.value.filter(({ column }) => !names.has(column)),
    given
  )
}

/** The other features that could have just the same. Lists of levels are one column's own. */
const alike = computed(() => {
  if (
    !column.value ||
    isTarget.value ||
    ownOf(column.value).some(({ kind }) => kind === 'merge' || kind === 'order')
  )
    return []
  return columns.value.filter(
    ({ name, type }) => type === column.value?.type && name !== props.settings.target
  )
})

function apply(): void {
  const unfinished = draft.value.find((transform) => !transformsSchema.safeParse([transform]).success)
  if (unfinished) {
    chosen.value = unfinished.column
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
  <ModalDialog title="Transforms" size="medium" dismiss="Cancel" @close="$emit('close')">
    <p class="small muted">
      Each is learnt from the training rows alone, and goes with the model to new rows and into its exports.
    </p>
    <div class="panes row stretch gap-14">
      <div class="columns stack gap-6 flex-none">
        <SearchBox v-if="columns.length > 12" v-model="search" label="Find a column" />
        <div class="scrolls grow" role="radiogroup" aria-label="Column">
          <label v-for="{ name, type } in found.slice(0, MOST_LISTED)" :key="name" class="entry">
            <input
              v-model="chosen"
              class="visually-hidden"
              type="radio"
              name="column"
              :value="name"
              :aria-label="name"
            />
            <NameText :name />
            <span class="small truncate" :class="summaries.has(name) ? 'set' : 'muted'">
              {{ name === settings.target ? 'the target' : type
              }}{{ summaries.has(name) ? ` · ${summaries.get(name)}` : '' }}
            </span>
          </label>
          <p v-if="found.length > MOST_LISTED" class="small muted">
            and {{ formatCount(found.length - MOST_LISTED) }} more. Type to find one.
          </p>
        </div>
      </div>
      <div v-if="column" class="own stack grow scrolls">
        <div class="row flex-none">
          <h3 class="truncate">{{ column.name }}</h3>
          <button v-if="alike.length > 1" class="link small push" @click="set(alike, ownOf(column))">
            Use these for all {{ formatCount(alike.length) }} {{ plurals[column.type] }}
          </button>
        </div>
        <ColumnTransforms
          :key="column.name"
          :column
          :is-target
          :transforms="ownOf(column)"
          @change="set([column], $event)"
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
