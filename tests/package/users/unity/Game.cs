// A server sets a field of the sample's player, and its client sees that.
using Ambit;
using Walk;

using Server server = Server.Listen(Classes.Schema, null, new ListenConfig { Port = 0 });
var address = new ConnectConfig { Port = server.Host.Port, Pin = server.Host.Pin };
using Client client = Client.Connect(Classes.Schema, address);

for (int tick = 0; tick < 900; ++tick)
{
    server.WaitForTick();
    server.Tick();
    client.Poll();
    client.Tick();
    if (!client.IsConnected || !client.Contains(client.Player)) continue;
    server.Set(client.Player, Player.Waves, 3);
    long waves = client.Get(client.Player, Player.Waves);
    if (waves == 0) continue;
    System.Console.WriteLine($"waves: {waves}");
    return 0;
}
return 1;
