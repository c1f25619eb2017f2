import { h } from "vue";

// Vue passes over a component whose props are as they were, so an unchanged card or line costs nothing.
const Part = ({ json, build }) => build(JSON.parse(json));
Part.props = ["json", "build"];

export default {
  props: { shown: String },
  emits: ["press"],
  computed: {
    parsed: ({ shown }) => JSON.parse(shown),
    turn: ({ parsed }) => parsed[1],
  },
  render() {
    const [tag, attributes, children] = this.parsed[0];
    const part = (node) =>
      node[1]?.key ? h(Part, { key: node[1].key, json: JSON.stringify(node), build: this.build }) : this.build(node);
    return h(tag, attributes, children.map(part));
  },
  methods: {
    build(node) {
      if (typeof node === "string") return node;
      const [tag, { does, autofocus, repeats, ...attributes }, children] = node;
      const press = (...typed) => this.$emit("press", [attributes.key, this.turn, ...typed]);
      // The second half of a double click would land on the next fighter's button, or the next roll's.
      const isSecondClick = (event) => event.detail > 1 && !repeats;
      if (does && tag === "form") {
        const send = (event) => {
          event.preventDefault();
          if (isSecondClick(event) || event.repeat) return;
          const input = event.currentTarget.querySelector("input");
          const [typed, { prefix = "", ifEmpty = "" }] = [input.value.trim(), event.target.dataset];
          press(typed ? (typed.startsWith(prefix) ? "" : prefix) + typed : ifEmpty);
          input.select();
        };
        attributes.onClick = (event) => event.target.matches("button") && send(event);
        attributes.onKeydown = (event) => event.key === "Enter" && event.target.matches("input") && send(event);
        attributes.onSubmit = send;
      } else if (does) {
        attributes.onClick = (event) => isSecondClick(event) || press();
      }
      if (autofocus) {
        attributes.key = this.turn;
        attributes.onVnodeMounted = ({ el }) => document.querySelector(".q-dialog") || el.focus();
      }
      return h(tag, attributes, children.map(this.build));
    },
  },
  mounted() {
    this.scrolledFor = this.turn;
  },
  updated() {
    const acting = this.$el.querySelector(":scope > [aria-current]");
    const list = acting?.closest(".order");
    if (acting !== this.followed && list) {
      // In a frame, when the page is laid out anyway; and only where the list scrolls, not the page.
      requestAnimationFrame(() => list.scrollHeight > list.clientHeight && acting.scrollIntoView({ block: "nearest" }));
    }
    this.followed = acting;
    const moves = this.$el.querySelector(":scope > .moves");
    if (moves && this.turn !== this.scrolledFor) requestAnimationFrame(() => (moves.scrollTop = 0));
    this.scrolledFor = this.turn;
  },
};
