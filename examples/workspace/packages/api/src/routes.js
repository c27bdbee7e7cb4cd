const tools = [{ id: 1, name: "Ladder", onLoan: false }];

export const routes = {
  "GET /tools": () => tools,
};
