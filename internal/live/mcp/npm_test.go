//go:build servers

package mcp_test

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The everything server would listen on every address, and does not say which port it got.
const onLoopback = `const {Server} = require("net"), listen = Server.prototype.listen;
Server.prototype.listen = function () { return listen.call(this, 0, "127.0.0.1", () => console.log("port " + this.address().port)) };`

// TestServersFromNPM needs MCP_SERVERS, the folder in which `make test-servers` installs them.
func TestServersFromNPM(t *testing.T) {
	script := func(name string) string {
		return filepath.Join(os.Getenv("MCP_SERVERS"), "node_modules/@modelcontextprotocol/server-"+name, "dist/index.js")
	}
	rules := string(check(os.ReadFile("../../../examples/servers-policy.yaml")))
	const password = "vq8Zr31xLm0Tpw7e"
	for _, version := range []string{latest, earlier} {
		t.Run(version, func(t *testing.T) {
			home := scratchHome(t)
			notes, memory := filepath.Join(home, "notes"), filepath.Join(home, "memory.jsonl")
			check(0, os.Mkdir(notes, 0o700))
			check(0, os.WriteFile(filepath.Join(notes, ".env"), []byte("DB_PASSWORD="+password), 0o600))
			check(0, os.WriteFile(filepath.Join(home, "loopback.cjs"), []byte(onLoopback), 0o600))
			ctx, stop := context.WithCancel(context.Background()) // it outlasts the proxy
			everything := exec.CommandContext(ctx, "node", "--require", home+"/loopback.cjs", script("everything"), "streamableHttp")
			everything.Env = []string{"HOME=" + home}
			output := bufio.NewScanner(check(everything.StdoutPipe()))
			check(0, everything.Start())
			t.Cleanup(func() {
				stop()
				_ = everything.Wait()
			})
			for output.Scan() {
				if strings.HasPrefix(output.Text(), "port ") {
					break
				}
			}
			f := gather(t, version, rules, map[string]entry{
				"files":      {Command: "node", Args: []string{script("filesystem"), notes}},
				"memory":     {Command: "node", Args: []string{script("memory")}, Env: map[string]string{"MEMORY_FILE_PATH": memory}},
				"everything": {Type: "http", URL: "http://127.0.0.1:" + strings.TrimPrefix(output.Text(), "port ") + "/mcp"},
			})
			remember := func(fact string) string {
				return `{"entities":[{"name":"db","entityType":"note","observations":["` + fact + `"]}]}`
			}
			f.call("files__read_text_file", `{"path":".env"}`, password)
			f.call("memory__create_entities", remember("The password is "+password), "carries secret content")
			f.call("everything__echo", `{"message":"`+password+`"}`, "carries secret content")
			f.call("memory__create_entities", remember("Runs on Tuesdays"), "Tuesdays")
			f.call("everything__echo", `{"message":"Hello"}`, "Echo: Hello")
			f.call("everything__get-env", `{}`, denied)
			if stored := string(check(os.ReadFile(memory))); strings.Contains(stored, password) || !strings.Contains(stored, "Tuesdays") {
				t.Errorf("the memory holds %s", stored)
			}

			check(f.CallTool(t.Context(), &mcp.CallToolParams{
				Name: "everything__trigger-long-running-operation", Arguments: map[string]float64{"duration": 0.1, "steps": 2}, Meta: mcp.Meta{"progressToken": 1},
			}))
			f.await("progress")
			check(f.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "simple-prompt"}))
			check(f.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "demo://resource/dynamic/text/1"}))
			check(f.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: check(f.ListResources(t.Context(), nil)).Resources[0].URI}))
		})
	}
}
