<script setup lang="ts">
// For each text feature, the words with the largest weights for each side. A side is a class or, in regression, a
// higher or lower prediction.
import { computed, ref } from 'vue'
import type { ModelSummary } from '#contract/models'
import { formatNumber } from '#presentation/numbers'
import { sideNames, wordsCaption } from '#presentation/words'
import { useQuery } from '../../bridge/use-request'
import ClassMark from '../../charts/ClassMark.vue'
import { stylesByName } from '../../charts/class-style'
import NameText from '../../ui/NameText.vue'
import RequestFrame from '../../ui/RequestFrame.vue'
import SearchBox from '../../ui/SearchBox.vue'
import { classNames } from '../../model-state/classes'

/** With more sides than this, each side lists fewer words and a search box appears. */
const MAX_SIDES_WITHOUT_SEARCH = 4
const WORDS_WITH_MANY_SIDES = 10
/** A word is emphasised if its weight is over this fraction of the largest weight on its side. */
const HEAVY_WORD_SHARE = 0.75

const props = defineProps<{ model: ModelSummary }>()

const request = useQuery('explain.words', () => ({ modelId: props.model.id }), { cancelWhenHidden: true })
const names = computed(() => sideNames(props.model.fittedTarget))
const stylesByClass = computed(() => stylesByName(classNames(props.model)))
const search = ref('')

function matchesSearch(text: string | undefined): boolean {
  return text !== undefined && text.toLowerCase().includes(search.value.toLowerCase())
}

const tables = computed(() =>
  (request.value ?? []).map(({ feature, sides }) => {
    const maxWords = sides.length > MAX_SIDES_WITHOUT_SEARCH ? WORDS_WITH_MANY_SIDES : Infinity
    const lines = sides
      .map((words, side) => ({ name: names.value[side], words: words.slice(0, maxWords) }))
      .filter(({ name, words }) => matchesSearch(name) || words.some(({ word }) => matchesSearch(word)))
    return { feature, lines }
  })
)
</script>

<template>
  <RequestFrame :request="request">
    <section v-for="{ feature, lines } in tables" :key="feature" class="stack gap-6">
      <div class="row">
        <div class="grow">
          <h3>The words of “{{ feature }}” that speak most for…</h3>
          <p class="small muted">{{ wordsCaption(model.kernel) }}</p>
        </div>
        <SearchBox
          v-if="names.length > MAX_SIDES_WITHOUT_SEARCH"
          v-model="search"
          label="Find a class or a word"
        />
      </div>
      <table class="table words" :aria-label="`Telling words of ${feature}`">
        <tbody>
          <tr v-for="{ name, words } in lines" :key="name">
            <th scope="row" :title="name">
              <span class="row gap-6"><ClassMark :look="stylesByClass.get(name)" /><NameText :name /></span>
            </th>
            <td>
              <ol>
                <li
                  v-for="{ word, weight } in words"
                  :key="word"
                  :class="{ heavy: weight > HEAVY_WORD_SHARE * words[0].weight }"
                  :title="`Weight ${formatNumber(weight, 3)}`"
                >
                  <bdi>{{ word }}</bdi>
                </li>
              </ol>
            </td>
          </tr>
        </tbody>
      </table>
      <p v-if="lines.length === 0" class="small muted">No class or listed word matches.</p>
    </section>
  </RequestFrame>
</template>

<style scoped>
.words {
  width: 100%;
  table-layout: fixed;
}
.words th {
  width: 24%;
  padding-left: 0;
}
ol {
  display: flex;
  flex-wrap: wrap;
  gap: 3px;
  margin: 3px 0;
  padding: 0;
  list-style: none;
}
li {
  padding: 0 6px;
  border: 1px solid var(--line);
  border-radius: 4px;
}
.heavy {
  background: var(--canvas);
  font-weight: 600;
}
</style>
